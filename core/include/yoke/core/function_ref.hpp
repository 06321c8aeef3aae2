#pragma once

#include <type_traits>

namespace yoke::detail {

template <class Signature>
class FunctionRef;

/// Refers to a callable that outlives it. Unlike std::function it never allocates.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <class F>
    requires(!std::is_same_v<F, FunctionRef> && std::is_invocable_v<const F&, Arguments...>)
  FunctionRef(const F& function)
      : object_(__builtin_addressof(function)),
        call_([](const void* object, Arguments... arguments) -> Result {
          return (*static_cast<const F*>(object))(arguments...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(object_, arguments...); }

 private:
  const void* object_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace yoke::detail

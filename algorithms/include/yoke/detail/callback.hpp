#pragma once

#include <memory>
#include <type_traits>

namespace yoke::detail {

template <class Signature>
class Callback;

/// Owns a callable, which its copies share, or nothing. <functional> would slow every kernel file's
/// compilation.
template <class Result, class... Arguments>
class Callback<Result(Arguments...)> {
 public:
  Callback() = default;

  template <class F>
    requires(!std::is_same_v<F, Callback> && std::is_invocable_r_v<Result, F&, Arguments...>)
  Callback(F function)
      : object_(std::make_shared<F>(std::move(function))),
        call_([](void* object, Arguments... arguments) {
          return static_cast<Result>((*static_cast<F*>(object))(arguments...));
        }) {}

  explicit operator bool() const { return object_ != nullptr; }
  Result operator()(Arguments... arguments) const { return call_(object_.get(), arguments...); }

 private:
  std::shared_ptr<void> object_;
  Result (*call_)(void*, Arguments...) = nullptr;
};

}  // namespace yoke::detail

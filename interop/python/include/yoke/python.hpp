#pragma once

// nanobind's casters for yoke. With them, `m.def("step", &step)` binds a function that takes
// an ExecutionSpace and Views, and that may return an Array or a space.
//
// A View takes any array that the `yoke` module does, with no copy, and lasts for the call. Its
// work is ordered with the array's own library on the space that comes before it among the
// parameters. With no such space, the call waits for the whole GPU before and after.

#include <nanobind/nanobind.h>

#include <utility>

#include "yoke/core/message.hpp"
#include "yoke/detail/checks.hpp"
#include "yoke/detail/python_bridge.hpp"

namespace yoke::detail::python {

/// Imports yoke on first use. Throws if that fails.
inline const Bridge& bridge() {
  static constinit const Bridge* known = nullptr;  // The GIL guards it.
  if (known != nullptr) return *known;
  nanobind::module_::import_("yoke");
  const auto* found = static_cast<const Bridge*>(PyCapsule_Import(Bridge::capsule_name, 0));
  if (found == nullptr) throw nanobind::python_error();
  if (found->version != bridge_version) {
    fail("this extension was built for yoke ", YOKE_VERSION_MAJOR, ".", YOKE_VERSION_MINOR,
         ", but ", found->version / 100, ".", found->version % 100,
         " is installed; build it again");
  }
  nanobind::register_exception_translator(found->translate_error);
  return *(known = found);
}

/// The space of the call whose arguments this thread is casting.
inline thread_local const ExecutionSpace* space_of_call = nullptr;

/// A caster may not throw until nanobind asks it for its value, which may be without the GIL.
class LateError {
 public:
  /// What `cast` returns, or true if it throws.
  template <class Cast>
  bool attempt(const Cast& cast) noexcept {
    try {
      return cast();
    } catch (...) {
      error_ = std::current_exception();
      return true;
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::exception_ptr error_;
};

/// The object that `make` gives, or null with Python's error set.
template <class Make>
nanobind::handle made_object(const Make& make) noexcept {
  try {
    return make();
  } catch (nanobind::python_error& error) {
    error.restore();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return {};
}

/// Such as "float64".
template <class T>
constexpr auto element_name() {
  using nanobind::detail::const_name;
  if constexpr (std::is_same_v<T, bool>) {
    return const_name("bool");
  } else if constexpr (std::is_integral_v<T>) {
    return const_name<std::is_signed_v<T>>("int", "uint") + const_name<8 * sizeof(T)>();
  } else {
    return const_name<std::is_same_v<T, BFloat16>>("bfloat", "float") + const_name<8 * sizeof(T)>();
  }
}

}  // namespace yoke::detail::python

// NOLINTBEGIN(readability-identifier-naming): these are nanobind's names.
namespace nanobind::detail {

template <>
struct type_caster<yoke::ExecutionSpace> {
  using Value = yoke::ExecutionSpace;
  static constexpr auto Name = const_name("yoke.ExecutionSpace");
  template <class>
  using Cast = const Value&;
  template <class>
  static constexpr bool can_cast() {
    return true;
  }

  type_caster() = default;
  type_caster(const type_caster&) = delete;
  type_caster& operator=(const type_caster&) = delete;
  ~type_caster() { yoke::detail::python::space_of_call = nullptr; }

  bool from_python(handle source, std::uint32_t, cleanup_list*) noexcept {
    using namespace yoke::detail::python;
    return error_.attempt(
        [&] { return (space_of_call = space_ = bridge().space_of(source.ptr())) != nullptr; });
  }

  explicit operator const Value&() const {
    yoke::detail::python::space_of_call = nullptr;  // The function may call others through Python.
    error_.rethrow();
    return *space_;
  }

  static handle from_cpp(const Value& exec, rv_policy, cleanup_list*) noexcept {
    using namespace yoke::detail::python;
    return made_object([&] { return bridge().wrap_space(exec); });
  }

 private:
  const Value* space_ = nullptr;
  yoke::detail::python::LateError error_;
};

template <class T, int Rank, yoke::Layout L>
struct type_caster<yoke::View<T, Rank, L>> {
  using Value = yoke::View<T, Rank, L>;
  using Element = std::remove_const_t<T>;
  static constexpr auto Name = const_name("typing.Annotated[yoke.protocols.ArrayLike, '") +
                               yoke::detail::python::element_name<Element>() +
                               const_name(", rank ") + const_name<std::size_t{Rank}>() +
                               const_name("']");
  template <class>
  using Cast = Value&;
  template <class>
  static constexpr bool can_cast() {
    return true;
  }

  bool from_python(handle source, std::uint32_t flags, cleanup_list*) noexcept {
    using namespace yoke::detail::python;
    const bool accepted = error_.attempt([&] {
      yoke::detail::Operand found;
      borrowed_ = bridge().borrow(space_of_call, std::is_const_v<T> ? "an input" : "an output",
                                  source.ptr(),
                                  {element_type<Element>, Rank, L, !std::is_const_v<T>}, found);
      if (borrowed_ == nullptr) return false;
      const auto elements = yoke::detail::strided_view<T, Rank>(found);
      view_ = {yoke::detail::Unchecked{}, elements.data(), elements.extents(), elements.strides(),
               found.location};
      return true;
    });
    // Among overloads, nanobind first looks for one that fits as it is.
    return accepted &&
           (borrowed_ != nullptr || (flags & static_cast<std::uint32_t>(cast_flags::convert)) != 0);
  }

  explicit operator Value&() {
    error_.rethrow();
    return view_;
  }

 private:
  Value view_;
  std::shared_ptr<void> borrowed_;
  yoke::detail::python::LateError error_;
};

/// Only as a result, which becomes a yoke.Array. Take a View as a parameter.
template <class T, int Rank, yoke::Layout L>
struct type_caster<yoke::Array<T, Rank, L>> {
  using Value = yoke::Array<T, Rank, L>;
  static constexpr auto Name = const_name("yoke.Array");

  static handle from_cpp(Value&& array, rv_policy, cleanup_list*) noexcept {
    using namespace yoke::detail::python;
    return made_object([&] {
      const auto owner = std::make_shared<Value>(std::move(array));
      const auto& queue = owner->allocation().queue();
      if (queue == nullptr)
        yoke::detail::fail("the returned Array is default-constructed or was moved from");
      return bridge().wrap_array(yoke::ExecutionSpace(queue), yoke::detail::operand("", *owner),
                                 element_type<T>, owner);
    });
  }
};

}  // namespace nanobind::detail
// NOLINTEND(readability-identifier-naming)

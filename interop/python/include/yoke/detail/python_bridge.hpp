#pragma once

// What the `yoke` module lends a user's extension. It travels in a capsule, so that the two need
// not share a version of nanobind.

#include <Python.h>

#include <cstdint>
#include <exception>
#include <memory>
#include <type_traits>

#include "yoke/core/half.hpp"
#include "yoke/detail/operand.hpp"

namespace yoke::detail::python {

/// An element type, with DLPack's numbers.
struct ElementType {
  enum class Kind : std::uint8_t {
    signed_integer = 0,
    unsigned_integer = 1,
    real = 2,
    bfloat = 4,
    complex = 5,
    boolean = 6,
  };

  Kind kind;
  std::uint8_t bits;

  friend constexpr bool operator==(ElementType, ElementType) = default;
};

template <class T>
inline constexpr ElementType element_type = [] {
  using enum ElementType::Kind;
  static_assert(std::is_integral_v<T> || Real<T> || Half<T>,
                "Python's arrays hold integers, bool, float, double, Float16 or BFloat16");
  if (std::is_same_v<T, bool>) return ElementType{boolean, 8};
  if (std::is_same_v<T, BFloat16>) return ElementType{bfloat, 16};
  if (!std::is_integral_v<T>) return ElementType{real, 8 * sizeof(T)};
  return ElementType{std::is_signed_v<T> ? signed_integer : unsigned_integer, 8 * sizeof(T)};
}();

/// What a View's type asks of an array.
struct WantedView {
  ElementType type;
  int rank;
  Layout layout;
  bool is_written;
};

/// Each needs the GIL.
struct Bridge {
  static constexpr const char* capsule_name = "yoke._core._bridge";

  int version;  ///< 100 times the major one, plus the minor.

  /// Null if the object is no space.
  const ExecutionSpace* (*space_of)(PyObject*);
  PyObject* (*wrap_space)(const ExecutionSpace&);

  /// Sets `elements`, and returns what must last until the call's work is queued. That is null for
  /// an array of another type or rank. Throws for any other misfit. `exec` may be null.
  std::shared_ptr<void> (*borrow)(const ExecutionSpace* exec, const char* name, PyObject*,
                                  const WantedView&, Operand& elements);

  /// A yoke.Array of elements that `owner` keeps.
  PyObject* (*wrap_array)(const ExecutionSpace&, const Operand&, ElementType,
                          std::shared_ptr<void> owner);

  void (*translate_error)(const std::exception_ptr&, void*);
};

inline constexpr int bridge_version = 100 * YOKE_VERSION_MAJOR + YOKE_VERSION_MINOR;

}  // namespace yoke::detail::python

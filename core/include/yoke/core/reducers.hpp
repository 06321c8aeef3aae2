#pragma once

// A reducer has a type `Value`, an `identity()` and an associative, commutative `combine(a, b)`.

#include <limits>
#include <type_traits>

#include "yoke/core/config.hpp"
#include "yoke/core/half.hpp"

namespace yoke {

namespace detail {

/// The end of a type's values, by std::numeric_limits.
template <class T, bool Upper>
constexpr T bound_of() {
  using Limits = std::numeric_limits<T>;
  if constexpr (requires { requires Limits::has_infinity; }) {
    return Upper ? Limits::infinity() : -Limits::infinity();
  } else {
    return Upper ? Limits::max() : Limits::lowest();
  }
}

template <class T>
inline constexpr T highest = bound_of<T, true>();

template <class T>
inline constexpr T lowest = bound_of<T, false>();

/// std::numeric_limits gives such a type's zero as each of its limits.
template <class T>
concept Limitless = requires { requires !std::numeric_limits<T>::is_specialized; };

template <class T>
YOKE_FUNCTION bool is_nan(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value != value;  // NOLINT(misc-redundant-expression): this form vectorises.
  } else {
    return false;
  }
}

YOKE_FUNCTION inline float magnitude(float value) { return __builtin_fabsf(value); }
YOKE_FUNCTION inline double magnitude(double value) { return __builtin_fabs(value); }
YOKE_FUNCTION inline float sign_of(float value) { return __builtin_copysignf(1, value); }
YOKE_FUNCTION inline double sign_of(double value) { return __builtin_copysign(1, value); }

/// a < b, with −0 below +0.
template <class T>
YOKE_FUNCTION bool below(T a, T b) {
  if constexpr (Real<T>) {
    return (a < b) | ((a == b) & (sign_of(a) < sign_of(b)));
  } else {
    return a < b;
  }
}

/// Whether `a` takes an extreme from `b`. NaN takes it from any number.
template <bool Greatest, class T>
YOKE_FUNCTION bool beats(T a, T b) {
  const std::conditional_t<Half<T>, float, T> x = a, y = b;
  return (Greatest ? detail::below(y, x) : detail::below(x, y)) |
         (detail::is_nan(x) & !detail::is_nan(y));
}

template <class T, bool Greatest>
struct Extreme {
  using Value = T;

  static_assert(!Limitless<T> || Half<T> || std::is_enum_v<T>,
                "Min and Max start from a type's greatest and least value; specialise "
                "std::numeric_limits for it, or write a reducer with an identity of its own");

  YOKE_FUNCTION static T identity() {
    if constexpr (Half<T>) {
      return T(Extreme<float, Greatest>::identity());
    } else if constexpr (Limitless<T> && std::is_enum_v<T>) {
      return static_cast<T>(Extreme<std::underlying_type_t<T>, Greatest>::identity());
    } else {
      constexpr T bound = Greatest ? lowest<T> : highest<T>;
      return bound;
    }
  }

  YOKE_FUNCTION static T combine(T a, T b) { return detail::beats<Greatest>(b, a) ? b : a; }
};

}  // namespace detail

/// The index of a Located value when there was nothing to search. It loses every tie.
inline constexpr Index nowhere = detail::highest<Index>;

/// A value and where it was found.
template <class T>
struct Located {
  T value;
  Index index;
};

namespace detail {

template <class T, bool Greatest>
struct LocatedExtreme {
  using Value = Located<T>;

  YOKE_FUNCTION static Value identity() { return {Extreme<T, Greatest>::identity(), nowhere}; }

  YOKE_FUNCTION static Value combine(Value a, Value b) {
    const bool b_first = b.index < a.index;
    const bool take_b = detail::beats<Greatest>(b.value, a.value) |
                        (b_first & !detail::beats<Greatest>(a.value, b.value));
    return {take_b ? b.value : a.value, take_b ? b.index : a.index};
  }
};

}  // namespace detail

/// Adds values, starting from `T{}`.
template <class T>
struct Sum {
  using Value = T;

  YOKE_FUNCTION static T identity() { return T{}; }
  YOKE_FUNCTION static T combine(const T& a, const T& b) { return static_cast<T>(a + b); }
};

/// The least value. NaN wins, and −0 is below +0.
template <class T>
struct Min : detail::Extreme<T, false> {};

/// The greatest value. NaN wins, and +0 is above −0.
template <class T>
struct Max : detail::Extreme<T, true> {};

/// The least Located value. Ties and NaNs give the lowest index.
template <class T>
struct MinLocated : detail::LocatedExtreme<T, false> {};

/// The greatest Located value. Ties and NaNs give the lowest index.
template <class T>
struct MaxLocated : detail::LocatedExtreme<T, true> {};

}  // namespace yoke

#pragma once

// A reducer has a type `Value`, an `identity()` and an associative, commutative `combine(a, b)`.

#include <limits>
#include <type_traits>

#include "yoke/core/config.hpp"

namespace yoke {

namespace detail {

template <class T>
inline constexpr T highest =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::max();

template <class T>
inline constexpr T lowest =
    std::numeric_limits<T>::has_infinity ? -std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::lowest();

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
  return (Greatest ? below(b, a) : below(a, b)) | (is_nan(a) & !is_nan(b));
}

template <class T, bool Greatest>
struct Extreme {
  using Value = T;

  YOKE_FUNCTION static T identity() { return Greatest ? lowest<T> : highest<T>; }
  YOKE_FUNCTION static T combine(T a, T b) { return beats<Greatest>(b, a) ? b : a; }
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
    const bool take_b =
        beats<Greatest>(b.value, a.value) | (b_first & !beats<Greatest>(a.value, b.value));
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

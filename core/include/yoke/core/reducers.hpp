#pragma once

// A reducer has a type `Value`, an `identity()` and an associative, commutative `combine(a, b)`.
// Its terms and its result are Values too, unless it says otherwise with `Reduces`.

#include <limits>
#include <type_traits>

#include "yoke/core/config.hpp"
#include "yoke/core/half.hpp"

namespace yoke {

/// Lets a reducer's terms and result differ in type from its `Value`. The reducer declares
/// `using Signature = yoke::Reduces<Term, Result>;`, a `void take(Value& value, Term term)` that
/// adds a term in place, and a `Result finish(const Value& total)`. Without that declaration, yoke
/// calls no member of those names.
template <class TermType, class ResultType>
struct Reduces {
  using Term = TermType;
  using Result = ResultType;
};

namespace detail {

template <class T>
inline constexpr bool is_signature = false;
template <class Term, class Result>
inline constexpr bool is_signature<Reduces<Term, Result>> = true;

template <class Reducer>
concept TakesTerms = is_signature<typename Reducer::Signature>;

template <class Reducer, class Value = typename Reducer::Value>
struct ReducerTypes : Reduces<Value, Value> {};

template <TakesTerms Reducer, class Value>
struct ReducerTypes<Reducer, Value> {
  using Term = typename Reducer::Signature::Term;
  using Result = typename Reducer::Signature::Result;

  static_assert(
      std::is_trivially_copyable_v<Term> && std::is_default_constructible_v<Term> &&
          std::is_trivially_copyable_v<Result> && std::is_default_constructible_v<Result>,
      "a reducer's term and result must be trivially copyable and have default constructors");
  static_assert(alignof(Term) <= 64 && alignof(Result) <= 64,
                "a reducer's term and result may be aligned to at most 64 bytes");
};

/// What a kernel gives a reducer, and what the caller gets.
template <class Reducer>
using ReducerTerm = typename ReducerTypes<Reducer>::Term;
template <class Reducer>
using ReducerResult = typename ReducerTypes<Reducer>::Result;

/// A `take` that returned the sum, and left its argument alone, would drop every term.
template <class Reducer>
concept TakesInPlace = requires(const Reducer& reducer, typename Reducer::Value& value,
                                const ReducerTerm<Reducer>& term) {
  { reducer.take(value, term) } -> std::same_as<void>;
};

/// Adds a term to a value.
template <class Reducer>
YOKE_FUNCTION void take_term(const Reducer& reducer, typename Reducer::Value& value,
                             const ReducerTerm<Reducer>& term) {
  if constexpr (TakesTerms<Reducer>) {
    static_assert(
        TakesInPlace<Reducer>,
        "a reducer with a Signature must have a const `void take(Value& value, Term term)`");
    reducer.take(value, term);
  } else {
    value = reducer.combine(value, term);
  }
}

/// The value of one term by itself.
template <class Reducer>
YOKE_FUNCTION typename Reducer::Value value_of_term(const Reducer& reducer,
                                                    const ReducerTerm<Reducer>& term) {
  typename Reducer::Value value = reducer.identity();
  detail::take_term(reducer, value, term);
  return value;
}

template <class Reducer>
YOKE_FUNCTION ReducerResult<Reducer> finish_value([[maybe_unused]] const Reducer& reducer,
                                                  const typename Reducer::Value& total) {
  if constexpr (TakesTerms<Reducer>) {
    static_assert(
        requires { reducer.finish(total); },
        "a reducer with a Signature must have a const `Result finish(const Value&)`");
    return reducer.finish(total);
  } else {
    return total;
  }
}

/// What `parallel_scan` scans for a term.
template <class Reducer>
YOKE_FUNCTION typename Reducer::Value scanned_value([[maybe_unused]] const Reducer& reducer,
                                                    const ReducerTerm<Reducer>& term) {
  if constexpr (TakesTerms<Reducer>) {
    return detail::value_of_term(reducer, term);
  } else {
    return term;
  }
}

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

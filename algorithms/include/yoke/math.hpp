#pragma once

// Elementary functions with the same bits on every backend, for kernels and for host code. They
// have C's names and special values, and never set errno. exp, log, pow, sin and cos are within
// 1 ULP, and the others within 2.
//
// Each takes floats or doubles. As in <cmath>, an integer or a mix of types gives a double.

#include <concepts>

#include "yoke/detail/math/evaluate.hpp"

namespace yoke {

namespace detail::math {

template <class X, class Y>
concept Mixed = (std::integral<X> || Real<X>) && (std::integral<Y> || Real<Y>);

}  // namespace detail::math

// Templates alone would silently lose to the C library's functions after `using namespace`.
#define YOKE_DETAIL_UNARY(name)                                     \
  YOKE_FUNCTION inline float name(float x) {                        \
    return detail::math::evaluate<detail::math::Function::name>(x); \
  }                                                                 \
  YOKE_FUNCTION inline double name(double x) {                      \
    return detail::math::evaluate<detail::math::Function::name>(x); \
  }                                                                 \
  template <std::integral Integer>                                  \
  YOKE_FUNCTION inline double name(Integer x) {                     \
    return math::name(static_cast<double>(x));                      \
  }

// NOLINTBEGIN(bugprone-macro-parentheses): a and b name parameters.
#define YOKE_DETAIL_BINARY(name, a, b)                                 \
  YOKE_FUNCTION inline float name(float a, float b) {                  \
    return detail::math::evaluate<detail::math::Function::name>(a, b); \
  }                                                                    \
  YOKE_FUNCTION inline double name(double a, double b) {               \
    return detail::math::evaluate<detail::math::Function::name>(a, b); \
  }                                                                    \
  template <class First, detail::math::Mixed<First> Second>            \
  YOKE_FUNCTION inline double name(First a, Second b) {                \
    return math::name(static_cast<double>(a), static_cast<double>(b)); \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace math {

/// e^x.
YOKE_DETAIL_UNARY(exp)
/// 2^x.
YOKE_DETAIL_UNARY(exp2)
/// e^x − 1, which stays accurate near 0.
YOKE_DETAIL_UNARY(expm1)
/// The natural logarithm.
YOKE_DETAIL_UNARY(log)
/// The logarithm to base 2.
YOKE_DETAIL_UNARY(log2)
/// The logarithm to base 10.
YOKE_DETAIL_UNARY(log10)
/// log(1 + x), which stays accurate near 0.
YOKE_DETAIL_UNARY(log1p)
/// The cube root, with the sign of x.
YOKE_DETAIL_UNARY(cbrt)
/// 1 / √x.
YOKE_DETAIL_UNARY(rsqrt)
/// The sine of any angle, in radians.
YOKE_DETAIL_UNARY(sin)
/// The cosine.
YOKE_DETAIL_UNARY(cos)
/// The tangent.
YOKE_DETAIL_UNARY(tan)
/// The angle from −π/2 to π/2 whose sine is x.
YOKE_DETAIL_UNARY(asin)
/// The angle from 0 to π whose cosine is x.
YOKE_DETAIL_UNARY(acos)
/// The angle from −π/2 to π/2 whose tangent is x.
YOKE_DETAIL_UNARY(atan)
/// The hyperbolic sine.
YOKE_DETAIL_UNARY(sinh)
/// The hyperbolic cosine.
YOKE_DETAIL_UNARY(cosh)
/// The hyperbolic tangent.
YOKE_DETAIL_UNARY(tanh)
/// The error function.
YOKE_DETAIL_UNARY(erf)
/// 1 − erf(x), which stays accurate for a large x.
YOKE_DETAIL_UNARY(erfc)
/// x^y.
YOKE_DETAIL_BINARY(pow, x, y)
/// √(x² + y²), with no overflow or underflow on the way.
YOKE_DETAIL_BINARY(hypot, x, y)
/// The angle of the point (x, y), from −π to π.
YOKE_DETAIL_BINARY(atan2, y, x)

template <Real T>
struct SineAndCosine {
  T sin;
  T cos;
};

/// Both, with the bits of `sin` and `cos`: `const auto [s, c] = yoke::math::sincos(x);`.
template <Real T>
YOKE_FUNCTION inline SineAndCosine<T> sincos(T x) {
  SineAndCosine<T> both;
  detail::math::evaluate_sincos(x, both.sin, both.cos);
  return both;
}

/// The same, as C has it.
YOKE_FUNCTION inline void sincos(float x, float* sine, float* cosine) {
  detail::math::evaluate_sincos(x, *sine, *cosine);
}
YOKE_FUNCTION inline void sincos(double x, double* sine, double* cosine) {
  detail::math::evaluate_sincos(x, *sine, *cosine);
}

}  // namespace math
}  // namespace yoke

#undef YOKE_DETAIL_UNARY
#undef YOKE_DETAIL_BINARY

#pragma once

// An inverse root starts from a guess that scales the bits of x, which are nearly its logarithm.
// That is within 3.5%. With e = 1 − x·guess^n, a polynomial gives the factor (1 − e)^(−1/n).

#include "yoke/detail/math/polynomials.hpp"

namespace yoke::detail::math {

/// Below 2^this, a root's residual would underflow.
template <class T>
inline constexpr int least_plain_exponent = is_float<T> ? -72 : -900;

template <class T>
YOKE_DETAIL_INLINE Ieee<T> plain_rsqrt(Ieee<T> x) {
  using F = Ieee<T>;
  const F guess = F::from_bits(F::pick(0x1.6ec85ep+63F, 0x1.6ec86p+511).bits() - (x.bits() >> 1));
  const F e = fused(-(x * guess), guess, 1);
  const F y = fused(guess * e, rsqrt_polynomial(T{})(e), guess);
  if constexpr (is_float<T>) return y;
  const F left = fused(-(x * y), y, 1);
  return fused(y * left, fused(left, T{0.375}, T{0.5}), y);
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> rsqrt(Ieee<T> x) {
  using F = Ieee<T>;
  if (shortcut(x.is_positive_normal())) return math::plain_rsqrt(x);
  const bool tiny = x < F::pick(0x1p-126F, 0x1p-1022);
  const F root = math::plain_rsqrt(select(tiny, x * T{0x1p64}, x));
  const F y = select(x == F::infinity(), T{0}, select(tiny, root * T{0x1p32}, root));
  return select(x.is_zero(), F::infinity().flipped(x.bits()), select(x.is_negative(), F::nan(), y));
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> plain_cbrt(Ieee<T> a) {
  using F = Ieee<T>;
  // The bits are divided by 3 in floating point, since vectors have no such integer division.
  constexpr int upper_bits = 8 * sizeof(T) - fraction_bits<T>;
  constexpr auto unit = static_cast<T>(Bits<T>{1} << fraction_bits<T>);
  constexpr auto start =
      static_cast<T>((1 + (exponent_bias<T> - 0.0495) / (1 << upper_bits)) * 4 / 3 * unit);
  const F third = T{1} / 3;
  const F counted = F::from_bits(a.bits() >> upper_bits | F(unit).bits());
  const F guess = F::from_bits(fused(counted, -third, start).bits() << upper_bits);
  const F e = fused(-(a * guess), guess * guess, 1);
  const F inverse = fused(guess * e, cbrt_polynomial(T{})(e), guess);

  const F slope = inverse * inverse;
  const F y = a * slope;
  return fused(fused(-(y * y), y, a), slope * third, y);
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> cbrt(Ieee<T> x) {
  using F = Ieee<T>;
  const F a = absolute(x);
  if (shortcut(a.template is_positive_normal<least_plain_exponent<T>>())) {
    return math::plain_cbrt(a).with_sign_of(x);
  }
  const bool tiny = a < F::power_of_two(static_cast<Bits<T>>(least_plain_exponent<T>));
  const F root = math::plain_cbrt(select(tiny, a * F::pick(0x1p96F, 0x1p192), a));
  const F y = select(tiny, root * F::pick(0x1p-32F, 0x1p-64), root).with_sign_of(x);
  return select(a.is_zero() | (a == F::infinity()), x, y);
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> hypot(Ieee<T> x, Ieee<T> y) {
  using F = Ieee<T>;
  const bool swaps = (absolute(x) - absolute(y)).is_negative();
  const F greater = absolute(select(swaps, y, x));
  const F lesser = select(swaps, x, y);
  const F tiny = F::pick(0x1p-48F, 0x1p-480);
  const F huge = F::pick(0x1p48F, 0x1p480);
  if (shortcut((greater > tiny) & (greater < huge))) {
    return square_root(fused(greater, greater, lesser * lesser));
  }
  const F grow = F::pick(0x1p100F, 0x1p600);
  const F shrink = F::pick(0x1p-100F, 0x1p-600);
  const F scale = select(greater < tiny, grow, select(greater > huge, shrink, 1));
  const F a = greater * scale;
  const F b = lesser * scale;
  const F length = square_root(fused(a, a, b * b)) * F::from_bits(2 * F(1).bits() - scale.bits());
  return select((absolute(x) == F::infinity()) | (absolute(y) == F::infinity()), F::infinity(),
                length);
}

}  // namespace yoke::detail::math

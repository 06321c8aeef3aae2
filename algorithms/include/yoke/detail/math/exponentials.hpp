#pragma once

// Each of these writes x as k·ln 2 + r with |r| ≤ ln 2 / 2 (Cody and Waite), takes a polynomial of
// r, and scales by 2^k.

#include "yoke/detail/math/polynomials.hpp"

namespace yoke::detail::math {

template <class T>
YOKE_DETAIL_INLINE Wide<T> ln2() {
  using F = Ieee<T>;
  return {F::pick(0x1.62e43p-1F, 0x1.62e42fefa39efp-1),
          F::pick(-0x1.05c61p-29F, 0x1.abc9e3b39803fp-56)};
}

/// The high part is so short that its product with any exponent is exact.
template <class T>
YOKE_DETAIL_INLINE Wide<T> short_ln2() {
  using F = Ieee<T>;
  return {F::pick(0x1.62e4p-1F, 0x1.62e42fefa38p-1),
          F::pick(0x1.7f7d1cp-20F, 0x1.ef35793c7673p-45)};
}

template <class T>
YOKE_DETAIL_INLINE Wide<T> log2_e() {
  using F = Ieee<T>;
  return {F::pick(0x1.715476p+0F, 0x1.71547652b82fep+0),
          F::pick(0x1.4ae0cp-26F, 0x1.777d0ffda0d24p-56)};
}

/// The integer that is nearest to x / ln 2.
template <class T>
struct Octave {
  Ieee<T> shifted;

  YOKE_DETAIL_INLINE static Octave of(Ieee<T> x) {
    return {fused(x, log2_e<T>().high, shifter<T>)};
  }

  YOKE_DETAIL_INLINE Ieee<T> number() const { return shifted - shifter<T>; }

  YOKE_DETAIL_INLINE Ieee<T> remainder(Ieee<T> x) const {
    return fused(number(), -ln2<T>().low, fused(number(), -ln2<T>().high, x));
  }

  /// y·2^k, where that is normal.
  YOKE_DETAIL_INLINE Ieee<T> scale_normal(Ieee<T> y) const {
    return Ieee<T>::from_bits(y.bits() + (shifted.bits() << fraction_bits<T>));
  }

  /// y·2^k, which may overflow or underflow. The first of the two products is exact.
  YOKE_DETAIL_INLINE Ieee<T> scale(Ieee<T> y) const {
    const Bits<T> both = shifted.bits() + 2 * exponent_bias<T>;
    const Bits<T> half = both >> 1;
    return y * Ieee<T>::from_bits(half << fraction_bits<T>) *
           Ieee<T>::from_bits((both - half) << fraction_bits<T>);
  }
};

/// Within this of 0, exp is normal.
template <class T>
inline constexpr T normal_exp_limit = is_float<T> ? 86 : 707;

/// Beyond this, exp is 0 or infinite.
template <class T>
inline constexpr T exp_limit = is_float<T> ? 105 : 746;

/// Beyond this, 1 is lost in the rounding of exp.
template <class T>
inline constexpr T large_argument = 64;

template <class T>
YOKE_DETAIL_INLINE Ieee<T> reduced_exp(Ieee<T> r) {
  return fused(fused(exp_polynomial(T{})(r), r, 1), r, 1);
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> reduced_exp2(Ieee<T> r) {
  return fused(exp2_polynomial(T{})(r), r, 1);
}

/// exp(r) − 1 − r.high, for a reduced r whose low part may be as large as its high part.
template <class T>
YOKE_DETAIL_INLINE Ieee<T> exp_beyond_linear(Wide<T> r) {
  const Ieee<T> whole = r.high + r.low;
  return fused(whole * whole, exp_polynomial(T{})(whole), r.low);
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> normal_exp(Ieee<T> x) {
  const auto k = Octave<T>::of(x);
  return k.scale_normal(math::reduced_exp(k.remainder(x)));
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> normal_exp2(Ieee<T> x) {
  const Octave<T> k{x + shifter<T>};
  return k.scale_normal(math::reduced_exp2(x - k.number()));
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> exp(Ieee<T> x) {
  if (shortcut(absolute(x) < normal_exp_limit<T>)) return math::normal_exp(x);
  const auto k = Octave<T>::of(x);
  const Ieee<T> y = k.scale(math::reduced_exp(k.remainder(x)));
  return select(absolute(x) > exp_limit<T>, select(x < 0, T{0}, Ieee<T>::infinity()), y);
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> exp2(Ieee<T> x) {
  using F = Ieee<T>;
  if (shortcut(absolute(x) < F::pick(125, 1021))) return math::normal_exp2(x);
  const Octave<T> k{x + shifter<T>};
  const F y = k.scale(math::reduced_exp2(x - k.number()));
  return select(absolute(x) > F::pick(151, 1076), select(x < 0, T{0}, F::infinity()), y);
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> expm1(Ieee<T> x) {
  using F = Ieee<T>;
  // With k = 1, a result below 1/2 would magnify the polynomial's rounding.
  const Octave<T> k{select(absolute(x) < T{0.40625}, shifter<T>, Octave<T>::of(x).shifted)};
  const F r = k.remainder(x);
  const F reduced = fused(r * r, expm1_polynomial(T{})(r), r);
  if (shortcut(absolute(x) < large_argument<T>)) {
    const F power = F::power_of_two(k.shifted.bits());
    return fused(power, reduced, power - 1).with_sign_of(x);
  }
  // 2^k may overflow where the result does not.
  const bool large = x > large_argument<T>;
  const F power = F::power_of_two(select(large, k.shifted - 1, k.shifted).bits());
  const F y = fused(power, reduced, power - 1).with_sign_of(x);
  const F unbounded = select(x < -large_argument<T>, T{-1}, select(large, y + y, y));
  return select(x > F::pick(89, 710), F::infinity(), unbounded);
}

/// sinh or cosh of a = k·ln 2 + r ≥ 0, by the addition theorem, which needs no division.
template <bool Sine, class T>
YOKE_DETAIL_INLINE Ieee<T> hyperbolic(Ieee<T> a) {
  using F = Ieee<T>;
  const auto k = Octave<T>::of(a);
  const F r = k.remainder(a);
  const F z = r * r;
  const F odd = r * z * sinh_polynomial(T{})(z);
  const F even = z * cosh_polynomial(T{})(z);
  const auto combine = [=](F up, F down) __attribute__((always_inline)) {
    const F sum = up + down;
    const F difference = up - down;
    if constexpr (Sine) {
      const F lost = (up - difference) - down;
      return fused(sum, r, difference) + fused(sum, odd, fused(difference, even, lost));
    } else {
      return fused(difference, r, up) + fused(difference, odd, fused(sum, even, down));
    }
  };
  const Bits<T> n = k.shifted.bits();
  if (shortcut(a < large_argument<T>)) return combine(F::power_of_two(n - 1), F::power_of_two(~n));
  // 2^(k − 1) may overflow where the result does not.
  const bool large = a > large_argument<T>;
  const F up = F::power_of_two(select(large, k.shifted - 3, k.shifted - 1).bits());
  const F y = combine(up, select(large, T{0}, F::power_of_two(~n)));
  return select(a > F::pick(90, 711), F::infinity(), select(large, y * 4, y));
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> sinh(Ieee<T> x) {
  return math::hyperbolic<true>(absolute(x)).with_sign_of(x);
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> cosh(Ieee<T> x) {
  return math::hyperbolic<false>(absolute(x));
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> tanh(Ieee<T> x) {
  using F = Ieee<T>;
  const F a = at_most(absolute(x), 20);
  const F z = a * a;
  const F small = fused(a * z, tanh_polynomial(T{})(z), a);
  const F large = fused(reciprocal(math::normal_exp(a + a) + 1), -2, 1);
  return select(a > T{0.5625}, large, small).with_sign_of(x);
}

}  // namespace yoke::detail::math

#pragma once

// The circular functions and their inverses.

#include "yoke/detail/math/polynomials.hpp"

namespace yoke::detail::math {

template <class T>
YOKE_DETAIL_INLINE Wide<T> half_pi() {
  using F = Ieee<T>;
  return {F::pick(0x1.921fb6p+0F, 0x1.921fb54442d18p+0),
          F::pick(-0x1.777a5cp-25F, 0x1.1a62633145c07p-54)};
}

/// An angle as quarter turns, of which the low two bits count, and a rest within about π/4 of 0.
template <class T>
struct Angle {
  Bits<T> quarters;
  Wide<T> rest;
};

/// Up to here, three numbers hold enough of π/2.
template <class T>
inline constexpr T near_angle_limit = is_float<T> ? 0x1p17 : 0x1p40;

/// Cody and Waite's reduction.
template <class T>
YOKE_DETAIL_INLINE Angle<T> near_angle(Ieee<T> a) {
  using F = Ieee<T>;
  const F shifted = fused(a, F::pick(0x1.45f306p-1F, 0x1.45f306dc9c883p-1), shifter<T>);
  const F k = shifted - shifter<T>;
  const F exact = fused(k, -half_pi<T>().high, a);
  const F high = exact - k * half_pi<T>().low;
  const F low = fused(k, -half_pi<T>().low, exact - high);
  return {shifted.bits(), {high, fused(k, F::pick(0x1.ee59dap-50F, 0x1.f1976b7ed8fbcp-110), low)}};
}

/// Payne and Hanek's reduction, in integers, for the rest. Infinity gives NaN.
template <class T>
[[gnu::noinline, gnu::cold]] YOKE_FUNCTION static Angle<T> far_angle(Ieee<T> a) {
  using F = Ieee<T>;
  using Word = std::uint64_t;
  __extension__ using Long = unsigned __int128;
  // The bits of 2/π, after a word of zeros.
  static constexpr Word table[] = {
      0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
      0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
      0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
      0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
      0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
  if (!(a < F::infinity())) return {0, {F::nan(), F::nan()}};

  // a = m·2^e. The bits of 2/π that are worth more than 2^(1 − e) add only whole turns.
  const Word m = fraction_mask<T> + 1 + (a.bits() & fraction_mask<T>);
  const auto exponent = static_cast<int>(a.bits() >> fraction_bits<T>);
  const int first = exponent + 62 - static_cast<int>(exponent_bias<T>) - fraction_bits<T>;
  Word window[3];
  for (int i = 0; i < 3; ++i) {
    const Word* const from = table + first / 64 + i;
    window[i] = from[0] << first % 64 | from[1] >> 1 >> (63 - first % 64);
  }
  const Long turns =
      (Long{m} * window[0] << 64) + Long{m} * window[1] + (Long{m} * window[2] >> 64);
  const bool behind = (turns >> 125 & 1) != 0;
  const Long part = behind ? -(turns << 2) : turns << 2;

  // No number lies within 2^−62 of a multiple of π/2, so the upper word is not 0.
  const auto upper = static_cast<Word>(part >> 64);
  const int zeros = leading_zeros(upper);
  constexpr Word quarter_pi = 0xc90fdaa22168c235;
  const auto radians =
      static_cast<Word>(Long{static_cast<Word>(part << zeros >> 64)} * quarter_pi >> 65);
  constexpr int spare = 62 - fraction_bits<T>;
  const auto top = static_cast<std::int64_t>(radians >> spare << spare);
  const F unit =
      F::power_of_two(static_cast<Bits<T>>(-62 - zeros)).flipped(behind ? sign_bit<T> : 0);
  const F high = unit * static_cast<T>(top);
  const F low = unit * static_cast<T>(static_cast<std::int64_t>(radians) - top);
  const F sum = high + low;
  return {static_cast<Bits<T>>(turns >> 126) + behind, {sum, (high - sum) + low}};
}

template <class T>
YOKE_DETAIL_INLINE Angle<T> angle_of(Ieee<T> x) {
  const Ieee<T> a = absolute(x);
  Angle<T> angle = math::near_angle(a);
  if (__builtin_expect(!(a < near_angle_limit<T>), false)) angle = math::far_angle(a);
  return angle;
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> square(Wide<T> r) {
  return fused(r.high, r.high, (r.high + r.high) * r.low);
}

template <class Word>
YOKE_DETAIL_INLINE bool is_odd(Word quarters) {
#ifdef YOKE_DETAIL_GPU_PASS
  auto lower = static_cast<unsigned>(quarters);
  asm("" : "+r"(lower));  // nvcc would compare both halves.
  return (lower & 1) != 0;
#else
  return (quarters & 1) != 0;
#endif
}

/// sin(quarters·π/2 + r), from the sine and the cosine of r.
template <class T>
YOKE_DETAIL_INLINE Ieee<T> in_quadrant(Bits<T> quarters, Ieee<T> sine, Ieee<T> cosine) {
  return select(math::is_odd(quarters), cosine, sine).flipped(quarters << (8 * sizeof(T) - 2));
}

/// The polynomial of the sine or of the cosine, from memory. A GPU then evaluates one of them in
/// place of both, and spends fewer instructions on their constants.
YOKE_DETAIL_INLINE Ieee<double> looked_up(bool cosine, Ieee<double> z) {
  struct alignas(16) Row {
    Polynomial<double, 7> polynomial;
  };
  constexpr auto s = sin_polynomial(0.0);
  static constexpr Row rows[] = {
      {{{s.terms[0], s.terms[1], s.terms[2], s.terms[3], s.terms[4], s.terms[5], 0}}},
      {cos_polynomial(0.0)}};
  const Row row = rows[cosine ? 1 : 0];
  return row.polynomial(z);
}

/// `Alone` says that the other of sine and cosine is not wanted too.
template <bool Alone, class T>
YOKE_DETAIL_INLINE Ieee<T> sine(Bits<T> quarters, Wide<T> r) {
  const Ieee<T> z = math::square(r);
  const auto finish = [=](Ieee<T> of_sine, Ieee<T> of_cosine) __attribute__((always_inline)) {
    return math::in_quadrant(quarters, r.high + fused(r.high * z, of_sine, r.low),
                             fused(z, of_cosine, 1));
  };
#ifdef YOKE_DETAIL_GPU_PASS
  if constexpr (Alone && !is_float<T>) {
    const Ieee<T> either = math::looked_up(math::is_odd(quarters), z);
    return finish(either, either);
  } else
#endif
    return finish(sin_polynomial(T{})(z), cos_polynomial(T{})(z));
}

// In these three, the angle is that of |x|.

template <bool Alone = true, class T>
YOKE_DETAIL_INLINE Ieee<T> sin(Ieee<T> x, Angle<T> angle) {
  return math::sine<Alone>(angle.quarters, angle.rest).flipped(x.bits());
}

template <bool Alone = true, class T>
YOKE_DETAIL_INLINE Ieee<T> cos(Angle<T> angle) {
  return math::sine<Alone>(angle.quarters + 1, angle.rest);
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> tan(Ieee<T> x, Angle<T> angle) {
  using F = Ieee<T>;
  const F r = angle.rest.high + angle.rest.low;
  const F r_low = (angle.rest.high - r) + angle.rest.low;
  const F z = math::square<T>({r, r_low});
  // With h = r·cot r, the tangent is r / h, and a quarter turn later −h / r.
  const F h = fused(z, cot_polynomial(T{})(z), 1);
  const bool odd = math::is_odd(angle.quarters);
  const F above = select(odd, -h, r);
  const F below = select(odd, r, h);
  const F inverse = reciprocal(below);
  const F rough = above * inverse;
  const F missing = fused(select(odd, -rough, T{1}), r_low, fused(-rough, below, above));
  return fused(missing, inverse, rough).flipped(x.bits());
}

/// quarters·π/2 + s + s·z·p. Where the two sides cancel, their sum is exact.
template <class T>
YOKE_DETAIL_INLINE Ieee<T> turned(Ieee<T> quarters, Ieee<T> s, Ieee<T> z, Ieee<T> p) {
  return fused(quarters, half_pi<T>().high, s + fused(s * z, p, quarters * half_pi<T>().low));
}

/// quarters·π/2 + factor·asin(s), where s is a up to 1/2, and else √((1 − a)/2).
template <class T>
YOKE_DETAIL_INLINE Ieee<T> arc(Ieee<T> a, Ieee<T> quarters, Ieee<T> factor) {
  using F = Ieee<T>;
  const bool steep = a > T{0.5};
  const F halved = fused(a, T{-0.5}, T{0.5});
  const F z = select(steep, halved, a * a);
  const F s = factor * select(steep, square_root(halved), a);
  return math::turned(quarters, s, z, asin_polynomial(T{})(z));
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> asin(Ieee<T> x) {
  using F = Ieee<T>;
  const F quarters = select(absolute(x) > T{0.5}, F(1), T{0});
  return math::arc(absolute(x), quarters, fused(quarters, -3, 1)).with_sign_of(x);
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> acos(Ieee<T> x) {
  using F = Ieee<T>;
  const bool steep = absolute(x) > T{0.5};
  const F factor = select(steep, F(2), -1).flipped(x.bits());
  return math::arc(absolute(x), select(steep, fused(factor, T{-0.5}, 1), 1), factor);
}

/// quarters·π/2 + atan(r), for |r| ≤ 1.
template <class T>
YOKE_DETAIL_INLINE Ieee<T> arc_tangent(Ieee<T> quarters, Ieee<T> r) {
  const Ieee<T> z = r * r;
  return math::turned(quarters, r, z, atan_polynomial(T{})(z));
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> atan(Ieee<T> x) {
  using F = Ieee<T>;
  const F a = absolute(x);
  const bool steep = a > 1;
  return math::arc_tangent(select(steep, F(1), T{0}), select(steep, -reciprocal(a), a))
      .with_sign_of(x);
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> atan2(Ieee<T> y, Ieee<T> x) {
  using F = Ieee<T>;
  const F across = absolute(x);
  const F up = absolute(y);
  // A difference, unlike a GPU's comparison, tells two subnormals apart.
  const bool steep = (across - up).is_negative();
  const F greater = select(steep, up, across);
  F r = select(steep, across, up) / greater;
  bool mirrored = steep;
  if (!shortcut(!r.is_nan())) {
    // Two zeros, or two infinities. The difference of those has no fixed sign.
    const bool both = r.is_nan() & (across == up);
    r = select(both, select(up < 1, F(0), 1), r);
    mirrored = steep & !both;
  }
  const bool behind = x.is_negative();
  const F quarters = select(mirrored, F(1), select(behind, F(2), T{0}));
  return math::arc_tangent(quarters, select(mirrored, -r, r).flipped(x.bits())).with_sign_of(y);
}

}  // namespace yoke::detail::math

#pragma once

// Each of these writes x as 2^k·(1 + f) with 1 + f near 1.

#include "yoke/detail/math/exponentials.hpp"

namespace yoke::detail::math {

/// A positive normal number as 2^k·m.
template <class T>
struct Factors {
  Bits<T> exponent;  ///< k, in the place of a number's exponent.
  Ieee<T> k;
  Ieee<T> m;

  /// m is from √½ to √2. With `Thirds` it is from 2/3 to 4/3, which suits a polynomial in m − 1.
  template <bool Thirds = is_float<T>>
  YOKE_DETAIL_INLINE static Factors of(Ieee<T> x) {
    using F = Ieee<T>;
    const F least = F::pick(Thirds ? 0x1.555556p-1F : 0x1.6a09e6p-1F, 0x1.6a09ep-1);
    const Bits<T> exponent = (x.bits() - least.bits()) & ~fraction_mask<T>;
    const F m = F::from_bits(x.bits() - exponent);
    if constexpr (is_float<T>) {
      return {exponent, static_cast<T>(static_cast<std::int32_t>(exponent) >> fraction_bits<T>), m};
    } else {
      // AVX2 neither shifts signed 64-bit integers nor converts them.
      const Bits<T> biased = (exponent + F(1).bits()) >> fraction_bits<T>;
      return {exponent, F::from_bits(biased | F(shifter<T>).bits()) - (shifter<T> + 1023), m};
    }
  }

  /// The same for a subnormal number too.
  template <bool Thirds = is_float<T>>
  YOKE_DETAIL_INLINE static Factors of_any(Ieee<T> x) {
    const bool tiny = x < Ieee<T>::pick(0x1p-126F, 0x1p-1022);
    Factors factors = of<Thirds>(select(tiny, x * T{0x1p64}, x));
    factors.k = select(tiny, factors.k - 64, factors.k);
    return factors;
  }
};

/// log(1 + f) − f, as a product that the caller fuses with what it adds.
template <class T>
struct LogTail {
  Ieee<T> first;
  Ieee<T> second;

  YOKE_DETAIL_INLINE static LogTail of(Ieee<T> f) {
    if constexpr (is_float<T>) {
      return {f * f, log_polynomial(T{})(f)};
    } else {
      // A polynomial in f would be three times as long. 2s = f − s·f.
      const Ieee<T> s = f / (f + 2);
      const Ieee<T> z = s * s;
      return {s, fused(z, log_polynomial(T{})(z), -f)};
    }
  }
};

/// k·ln 2 + log(1 + f). Where the two cancel, their sum is exact.
template <class T>
YOKE_DETAIL_INLINE Ieee<T> natural_log(Ieee<T> k, Ieee<T> f) {
  const auto tail = LogTail<T>::of(f);
  if constexpr (is_float<T>) {
    return fused(k, ln2<T>().high, fused(tail.first, tail.second, f));
  } else {
    return fused(k, ln2<T>().high, f + fused(tail.first, tail.second, k * ln2<T>().low));
  }
}

enum class Base : std::uint8_t { e, two, ten };

template <Base B, class T>
YOKE_DETAIL_INLINE Ieee<T> log_of(Factors<T> x) {
  using F = Ieee<T>;
  const F f = x.m - 1;
  if constexpr (B == Base::e) return math::natural_log(x.k, f);
  const auto tail = LogTail<T>::of(f);
  const F rest = tail.first * tail.second;
  if constexpr (B == Base::two) {
    const Wide<T> factor = log2_e<T>();
    return x.k + fused(f, factor.high, fused(rest, factor.high, f * factor.low));
  }
  const F log10_e = F::pick(0x1.bcb7b2p-2F, 0x1.bcb7b1526e50ep-2);
  const F errors = fused(f, F::pick(-0x1.5b235ep-27F, 0x1.95355baaafad3p-57),
                         x.k * F::pick(-0x1.ec10cp-27F, -0x1.9dc1da994fd21p-59));
  return fused(x.k, F::pick(0x1.344136p-2F, 0x1.34413509f79ffp-2),
               fused(f, log10_e, fused(rest, log10_e, errors)));
}

/// The logarithm of a number that is not both positive and finite.
template <class T>
YOKE_DETAIL_INLINE Ieee<T> special_log(Ieee<T> x) {
  const auto infinity = Ieee<T>::infinity();
  return select(x.is_zero(), -infinity, fused(x, infinity, infinity));
}

template <Base B, class T>
YOKE_DETAIL_INLINE Ieee<T> log(Ieee<T> x) {
  if (shortcut(x.is_positive_normal())) return math::log_of<B>(Factors<T>::of(x));
  const bool finite = x.is_positive() & (x < Ieee<T>::infinity());
  return select(finite, math::log_of<B>(Factors<T>::of_any(x)), math::special_log(x));
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> log1p(Ieee<T> x) {
  using F = Ieee<T>;
  const F sum = x + 1;
  const auto factors = Factors<T>::of(sum);
  // f = x·2^−k + (2^−k − 1) has lost none of x. 2^−k itself may be subnormal.
  const F f = F::from_bits(x.bits() - factors.exponent) +
              fused(F::from_bits(F(4).bits() - factors.exponent), T{0.25}, -1);
  const F y = math::natural_log(factors.k, f).with_sign_of(x);
  return select((sum > 0) & (sum < F::infinity()), y, math::special_log(sum));
}

/// The logarithm with 13 more bits, which a power of up to 2^1024 needs.
template <class T>
YOKE_DETAIL_INLINE Wide<T> long_log(Factors<T> x) {
  using F = Ieee<T>;
  // u = 2f / (2 + f), and log m = u·(1 + z·w), where z = u² and w = 1/12 + z·P(z).
  const F f = x.m - 1;
  const F inverse = reciprocal(fused(x.m, T{0.5}, T{0.5}));
  const F u = f * inverse;
  const F u_low = fused(u * T{-0.5}, f, f - u) * inverse;
  const F z = u * u;
  const F z_low = fused(u + u, u_low, fused(u, u, -z));

  const F twelfth = F::pick(0x1.555556p-4F, 0x1.5555555555555p-4);
  const F p = long_log_polynomial(T{})(z);
  const F w = fused(z, p, twelfth);
  const F w_low =
      fused(z, p, twelfth - w) + fused(z_low, p, F::pick(-0x1.555556p-29F, 0x1.5555555555555p-58));
  const F zw = z * w;
  const F zw_low = fused(z, w_low, fused(z_low, w, fused(z, w, -zw)));
  const F log_m = fused(u, zw, u);
  const F log_m_low = fused(u, zw, u - log_m) + fused(u, zw_low, fused(u_low, zw, u_low));

  const Wide<T> octave = short_ln2<T>();
  const F high = fused(x.k, octave.high, log_m);
  return {high, (fused(x.k, octave.high, -high) + log_m) + fused(x.k, octave.low, log_m_low)};
}

/// exp(y·log), before its scaling by 2^k. `exponent` is y·log.high.
template <class T>
YOKE_DETAIL_INLINE Ieee<T> reduced_power(Ieee<T> y, Wide<T> log, Ieee<T> exponent, Octave<T> k) {
  using F = Ieee<T>;
  const F exponent_low = fused(y, log.low, fused(y, log.high, -exponent));
  const F r = fused(k.number(), -ln2<T>().high, exponent);
  const F r_low = fused(k.number(), -ln2<T>().low, exponent_low);
  const F linear = r + 1;
  return linear + (((1 - linear) + r) + math::exp_beyond_linear<T>({r, r_low}));
}

template <class T>
YOKE_DETAIL_INLINE bool is_integer(Ieee<T> y) {
  using F = Ieee<T>;
  constexpr auto no_fraction = static_cast<T>(Bits<T>{1} << fraction_bits<T>);
  const F a = at_most(absolute(y), no_fraction);
  return (((a + no_fraction) - no_fraction) - a).is_zero();
}

template <class T>
YOKE_DETAIL_INLINE Ieee<T> pow(Ieee<T> x, Ieee<T> y) {
  using F = Ieee<T>;
  const F a = absolute(x);
  const bool plain = x.is_positive_normal();
  const Wide<T> log = math::long_log(shortcut(plain) ? Factors<T>::template of<false>(x)
                                                     : Factors<T>::template of_any<false>(a));
  const F product = y * log.high;
  const auto k = Octave<T>::of(product);
  const F reduced = math::reduced_power(y, log, product, k);
  if (shortcut(plain & (absolute(product) < normal_exp_limit<T>))) return k.scale_normal(reduced);

  const F exponent =
      y * select(a.is_zero(), -F::infinity(), select(a < F::infinity(), log.high, a));
  const F bounded = select(absolute(exponent) < exp_limit<T>, k.scale(reduced),
                           select(exponent < 0, T{0}, exponent * F::infinity()));
  const F size = select((a == 1) & !y.is_nan(), T{1}, bounded);
  const bool whole = math::is_integer(y);
  const F signed_size = select(whole & !math::is_integer(y * T{0.5}), size.flipped(x.bits()), size);
  const bool complex = x.is_negative() & !a.is_zero() & (a < F::infinity()) & !whole;
  return select(y.is_zero() | (x == 1), T{1}, select(complex, F::nan(), signed_size));
}

}  // namespace yoke::detail::math

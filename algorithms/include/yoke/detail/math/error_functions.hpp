#pragma once

#include "yoke/detail/math/exponentials.hpp"

namespace yoke::detail::math {

template <class T>
YOKE_DETAIL_INLINE Ieee<T> erf(Ieee<T> x) {
  using F = Ieee<T>;
  const F a = at_most(absolute(x), F::pick(4, 6));
  const F small = fused(a, erf_polynomial(T{})(a * a), a);
  const F large = 1 - math::normal_exp2(erf_tail_polynomial(T{})(a - 1));
  return select(a > 1, large, small).with_sign_of(x);
}

/// erfc(a) = t·exp(−a² + 1/4 + 21u/4 + P(u)). All but P reach the exponential unrounded.
template <class T>
YOKE_DETAIL_INLINE Ieee<T> erfc(Ieee<T> x) {
  using F = Ieee<T>;
  const F a = at_most(absolute(x), F::pick(10.25F, 27.5));
  // t is rounded so coarsely that u and 1 − 3t are exact. Its error is then made up for.
  const F coarse = reciprocal(a + 3) + T{0.5};
  const F t = coarse - T{0.5};
  const F u = coarse - T{0.6875};
  const F t_error = fused(-t, a, fused(t, -3, 1));
  const F p = erfc_polynomial(T{})(u);

  const F square = a * a;
  const auto k = Octave<T>::of(fused(u, T{5.25}, (p + T{0.25}) - square));
  const F start = fused(k.number(), -short_ln2<T>().high, T{0.25});
  const F difference = start - square;
  const F errors = fused(t_error, erfc_slope_polynomial(T{})(t), fused(-a, a, start - difference));
  const F r = fused(u, T{5.25}, difference);
  const F r_low = p + fused(k.number(), -short_ln2<T>().low, errors);
  const F reduced = fused(t, r + math::exp_beyond_linear<T>({r, r_low}), t);

  F y = k.scale(reduced);
  if constexpr (is_float<T>) y = select(a < T{0x1p-26}, T{1}, y);  // Or erfc(0) would be 1 ULP off.
  return select(x < 0, 2 - y, y);
}

}  // namespace yoke::detail::math

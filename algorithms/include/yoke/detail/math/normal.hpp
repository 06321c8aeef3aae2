#pragma once

// Box and Muller's method: two independent normal numbers from two uniform ones.

#include "yoke/detail/math/angles.hpp"
#include "yoke/detail/math/logarithms.hpp"

namespace yoke::detail::math {

/// √(−2·log u), for a u in (0, 1] that keeps its precision near 0, where the tails are.
template <class T>
YOKE_DETAIL_INLINE Ieee<T> normal_radius(Bits<T> bits) {
  using F = Ieee<T>;
  const auto upper = static_cast<std::int32_t>(bits >> (8 * sizeof(T) - 31));
  const auto lower = static_cast<std::int32_t>(bits >> 2 & 0x7fff'ffff);
  const F rest =
      is_float<T> ? F(0x1p-32F) : fused(F(static_cast<T>(lower)), T{0x1p-62}, T{0x1p-63});
  const F u = fused(F(static_cast<T>(upper)), T{0x1p-31}, rest);
  return square_root(math::log_of<Base::e>(Factors<T>::of(u)) * -2);
}

/// The sine of a part of a turn, and of `quarters` more quarter turns.
template <class T>
YOKE_DETAIL_INLINE Ieee<T> sine_of_turn(Bits<T> turn, Bits<T> quarters) {
  using F = Ieee<T>;
  constexpr int width = 8 * sizeof(T);
  const Bits<T> centred = turn + (sign_bit<T> >> 2);
  const F from_one = F::from_bits(F(1).bits() | centred << 2 >> (width - fraction_bits<T>));
  const F r = (from_one - T{1.5}) * half_pi<T>().high;
  const F z = r * r;
  return math::in_quadrant((centred >> (width - 2)) + quarters,
                           fused(r * z, sin_polynomial(T{})(z), r),
                           fused(z, cos_polynomial(T{})(z), 1));
}

}  // namespace yoke::detail::math

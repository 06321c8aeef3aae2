#pragma once

// Rounds the total of a ScatterSum's cell to a float or a double.

#include "yoke/core/fixed_sum.hpp"
#include "yoke/detail/math/ieee.hpp"

namespace yoke::detail {

/// That of the least normal double.
inline constexpr int least_plain_unit = -1022;

YOKE_FUNCTION inline double power_of_two(int exponent) {
  return math::Ieee<double>::power_of_two(static_cast<std::uint64_t>(exponent)).value;
}

/// The T that is nearest to a sum whose low word counts a normal power of two. It has no branch.
template <class T>
YOKE_FUNCTION T nearest_total(FixedSum sum, double unit) {
  const auto exactly = [](std::int64_t integer) {  // AVX2 converts no 64-bit integers.
    return same_bytes<double>(same_bytes<std::int64_t>(shifter<double>) + integer) -
           shifter<double>;
  };
  // Two doubles hold the total, so their sum is its only rounding.
  const auto high = static_cast<std::int64_t>(sum.high);
  const auto low = static_cast<std::int64_t>(sum.low);
  const double upper = exactly((high >> 15) + (low >> 48)) * 0x1p48;
  const double lower = exactly(((high & 0x7fff) << 33) + (low & 0xffff'ffff'ffff));
  const double total = upper + lower;
  if constexpr (!is_float<T>) return total * unit;

  // A float is rounded again, so an inexact total goes to its odd neighbour.
  const auto bits = same_bytes<std::uint64_t>(total);
  const auto error = same_bytes<std::uint64_t>(lower - (total - upper));
  const std::uint64_t inexact = error << 1 != 0 ? 1 : 0;
  return static_cast<T>(same_bytes<double>((bits - ((bits ^ error) >> 63 & inexact)) | inexact) *
                        unit);
}

/// The same for a low word that counts any power of two.
template <class T>
YOKE_FUNCTION T nearest_scaled_total(FixedSum sum, int unit_exponent) {
  if (unit_exponent >= least_plain_unit) {
    return nearest_total<T>(sum, power_of_two(unit_exponent));
  }
  __extension__ using Long = __int128;
  const Long total = Long{static_cast<std::int64_t>(sum.high)} * (Long{1} << 33) +
                     static_cast<std::int64_t>(sum.low);
  if (total == 0) return 0;
  __extension__ auto size = static_cast<unsigned __int128>(total < 0 ? -total : total);
  const auto upper = static_cast<std::uint64_t>(size >> 64);
  const int zeros =
      upper != 0 ? leading_zeros(upper) : 64 + leading_zeros(static_cast<std::uint64_t>(size));
  size <<= zeros;
  const std::uint64_t dropped = static_cast<std::uint64_t>(size) != 0 ? 1 : 0;
  return Scaled{total < 0, static_cast<std::uint64_t>(size >> 64) | dropped,
                unit_exponent + 64 - zeros}
      .nearest<T>();
}

}  // namespace yoke::detail

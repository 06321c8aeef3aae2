#pragma once

// Floats and doubles as integers.

#include <cstdint>
#include <type_traits>

#include "yoke/core/config.hpp"

namespace yoke::detail {

template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T>
inline constexpr bool is_float = sizeof(T) == 4;
template <class T>
inline constexpr int fraction_bits = is_float<T> ? 23 : 52;
template <class T>
inline constexpr Bits<T> exponent_bias = is_float<T> ? 127 : 1023;
template <class T>
inline constexpr Bits<T> sign_bit = Bits<T>{1} << (8 * sizeof(T) - 1);
template <class T>
inline constexpr Bits<T> fraction_mask = (Bits<T>{1} << fraction_bits<T>)-1;
template <class T>
inline constexpr Bits<T> infinity_bits = sign_bit<T> - 1 - fraction_mask<T>;

/// That of the least subnormal.
template <class T>
inline constexpr int least_exponent = is_float<T> ? -149 : -1074;

/// Adding this rounds a number to an integer, and leaves that in the low bits of the sum.
template <class T>
inline constexpr T shifter = static_cast<T>(Bits<T>{3} << (fraction_bits<T> - 1));

/// The word must not be 0.
YOKE_FUNCTION inline int leading_zeros(std::uint64_t word) {
#ifdef YOKE_DETAIL_GPU_PASS
  return __clzll(static_cast<long long>(word));
#else
  return __builtin_clzll(word);
#endif
}

/// ±magnitude · 2^exponent.
struct Scaled {
  bool negative;
  std::uint64_t magnitude;
  int exponent;

  /// The number must be finite.
  template <Real T>
  YOKE_FUNCTION static Scaled of(T number) {
    const auto bits = detail::same_bytes<Bits<T>>(number);
    const int above_least =
        larger(static_cast<int>((bits & ~sign_bit<T>) >> fraction_bits<T>), 1) - 1;
    return {bits >= sign_bit<T>,
            (bits & ~sign_bit<T>)-(static_cast<Bits<T>>(above_least) << fraction_bits<T>),
            least_exponent<T> + above_least};
  }

  /// The nearest T, with ties to even. The magnitude must have its top bit set, and its lowest too
  /// if bits were dropped below it.
  template <Real T>
  YOKE_FUNCTION T nearest() const {
    const int unit = larger(exponent + 63 - fraction_bits<T>, least_exponent<T>);
    const int dropped = unit - exponent;
    std::uint64_t bits = 0;
    if (dropped <= 64) {
      const std::uint64_t kept = magnitude >> 1 >> (dropped - 1);
      const bool up = (magnitude << (64 - dropped) | (kept & 1)) > sign_bit<double>;
      const auto field = smaller<std::uint64_t>(unit - least_exponent<T>, 2 * exponent_bias<T>);
      bits =
          smaller<std::uint64_t>((field << fraction_bits<T>)+kept + (up ? 1 : 0), infinity_bits<T>);
    }
    return detail::same_bytes<T>(static_cast<Bits<T>>(bits | (negative ? sign_bit<T> : 0)));
  }
};

}  // namespace yoke::detail

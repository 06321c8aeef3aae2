#pragma once

#include <cstdint>

#include "yoke/core/atomics.hpp"
#include "yoke/core/float_bits.hpp"

namespace yoke::detail {

/// A cell of a ScatterSum. Its words count 1 and 2^−33, with no carry between them. They are
/// unsigned, so that a sum of too many terms wraps.
struct alignas(16) FixedSum {
  std::uint64_t high;
  std::uint64_t low;

  /// Rounds a term of at most 2^32 to nearest.
  YOKE_FUNCTION static FixedSum of(double term) {
    constexpr double coarse = shifter<double>;
    constexpr double fine = shifter<double> * 0x1p-33;
    const double upper = term + coarse;
    const double lower = (term - (upper - coarse)) + fine;
    const auto bits = [](double x) { return detail::same_bytes<std::uint64_t>(x); };
    return {bits(upper) - bits(coarse), bits(lower) - bits(fine)};
  }

  YOKE_FUNCTION void add(FixedSum other) {
    high += other.high;
    low += other.low;
  }

  YOKE_FUNCTION void add_atomically(FixedSum other) {
    yoke::atomic_add(high, other.high);
    yoke::atomic_add(low, other.low);
  }
};

}  // namespace yoke::detail

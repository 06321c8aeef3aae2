#pragma once

#include <cstdint>

#include "yoke/core/config.hpp"

namespace yoke::detail::sim {

/// A seed that follows from two numbers, and is never 0.
std::uint64_t mixed_seed(std::uint64_t seed, std::uint64_t number);

/// The numbers below a count, in a seeded order that takes no memory. If there are several, it
/// neither starts nor ends as a plain loop does.
class Shuffle {
 public:
  Shuffle(Index count, std::uint64_t seed);

  /// Permutes the numbers below a power of two, until one is below the count.
  Index operator[](Index turn) const {
    auto number = static_cast<std::uint64_t>(turn);
    do {
      for (const std::uint64_t key : keys_) {
        number = (number * (key >> 1 | 1) + (key >> 32)) & mask_;
        number ^= number >> shift_;
      }
    } while (number >= count_);
    return static_cast<Index>(number);
  }

 private:
  std::uint64_t count_;
  std::uint64_t mask_;
  int shift_;
  std::uint64_t keys_[3] = {};
};

}  // namespace yoke::detail::sim

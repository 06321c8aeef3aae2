#pragma once

// How threads add to an array that is too large to copy for each. An atomic instruction costs 20
// cycles, and holds up the cache misses behind it. So a thread sorts its terms by the zone of their
// cells, and adds a zone's terms together, under one lock.

#include <cstdint>

#include "yoke/core/fixed_sum.hpp"

namespace yoke::detail::cpu {

inline constexpr int zone_count = 128;

/// Value-initialised, it is open.
struct alignas(64) ZoneLock {
  int taken;
};

struct DeferredTerm {
  FixedSum* cell;
  double term;
};

/// The hash keeps threads apart whose cells lie a power of two from each other.
inline int zone_of(const FixedSum* cell) {
  const std::uint64_t page = reinterpret_cast<std::uintptr_t>(cell) / 4096;
  return static_cast<int>(page * 0x9e37'79b9'7f4a'7c15U / (~std::uint64_t{0} / zone_count + 1));
}

/// The terms' cells lie in the lock's zone.
void add_to_zone(ZoneLock& lock, const DeferredTerm* terms, int count);

/// The terms that one thread has yet to add. Value-initialised, it is empty.
struct alignas(64) Backlog {
  static constexpr int depth = 64;

  int counts[zone_count];
  DeferredTerm terms[zone_count][depth];

  void add(ZoneLock* locks, DeferredTerm term) {
    const int zone = zone_of(term.cell);
    __builtin_prefetch(term.cell, 0, 2);  // The level-2 cache holds a whole backlog's cells.
    terms[zone][counts[zone]] = term;
    if (++counts[zone] == depth) clear(locks, zone);
  }

  void clear(ZoneLock* locks, int zone) {
    if (counts[zone] != 0) add_to_zone(locks[zone], terms[zone], counts[zone]);
    counts[zone] = 0;
  }
};

}  // namespace yoke::detail::cpu

#pragma once

// Whether a launch is worth a team. A kernel's cost cannot be read from its code, so each kernel
// remembers how long its points took.

#include <cstdint>

#include "yoke/cpu/team.hpp"

namespace yoke::detail::cpu {

/// Threads that launch one kernel share it, through relaxed atomics.
struct Pace {
  float nanoseconds_per_point = 0;  ///< 0 until it is known.
  std::uint32_t team_launches = 0;
};

/// What a launch shares out.
struct Items {
  Index count;
  Index grain;        ///< Shares are cut at its multiples.
  Index points_each;  ///< What the pace is counted in.
};

/// Calls `work` with shares that cover the items, as `run_team` does, or on this thread alone if
/// that promises to be done sooner.
void run_paced(Pace& pace, int threads, Items items, FunctionRef<void(Share)> work);

}  // namespace yoke::detail::cpu

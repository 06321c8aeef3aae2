#pragma once

// Linux may wake a member of a team on a core where another runs, above all in a virtual machine,
// whose idle cores look busy. Both spin while they wait, so each call then takes two time slices
// until the scheduler parts them. A worker that finds itself so placed moves to a core that no
// member has.

#include <array>
#include <atomic>
#include <cstdint>

#include "yoke/core/config.hpp"

namespace yoke::detail::cpu {

/// The cores on which the members of one thread's teams last ran.
class Seats {
 public:
  /// Notes that the calling member is on `core`, and moves it if it should. The member of rank 0
  /// stays where it is. No affinity mask stays changed.
  void take(int rank, int team_size, int core) {
    if (rank >= most_members) return;
    if (seldom(core_of(rank) != core || (rank > 0 && core_of(0) == core)))
      change(rank, smaller(team_size, int{most_members}), core);
  }

  /// −1 at first.
  int core_of(int rank) const { return seats_[rank] - 1; }

 private:
  static constexpr int most_members = 256;

  void change(int rank, int team_size, int core);

  alignas(64) std::array<std::atomic<std::int16_t>, most_members> seats_{};
};

}  // namespace yoke::detail::cpu

#pragma once

#include "yoke/core/backend.hpp"
#include "yoke/core/config.hpp"
#include "yoke/core/function_ref.hpp"

namespace yoke::detail::cpu {

/// The items [begin, end).
struct Share {
  Index begin;
  Index end;
};

/// One thread of a team.
struct Member {
  int rank;
  int team_size;

  /// This thread's even part of `count` items, cut at multiples of `grain`.
  Share share(Index count, Index grain = 1) const {
    if (team_size == 1) return {0, count};
    const Index grains = pieces(count, grain);
    const Index each = grains / team_size;
    const Index extra = grains % team_size;
    const auto start = [&](Index member) {
      return smaller((member * each + smaller(member, extra)) * grain, count);
    };
    return {start(rank), start(rank + 1)};
  }
};

/// Runs `work` on up to `threads` threads in the default floating-point mode, and waits for them.
/// The team may be smaller than asked: inside another team, or after a fork, it has one member.
/// The first exception that a member throws reaches the caller.
void run_team(int threads, FunctionRef<void(Member)> work);

/// The threads for a pass over `bytes`. It is one or all, never between: libgomp destroys and
/// recreates threads whenever the size of the team changes.
inline int threads_for(const Backend& backend, Index bytes) {
  constexpr Index least_parallel_bytes = Index{256} << 10;  // About the cost of waking a team.
  return bytes < least_parallel_bytes ? 1 : backend.threads();
}

}  // namespace yoke::detail::cpu

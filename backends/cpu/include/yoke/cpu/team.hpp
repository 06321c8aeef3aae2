#pragma once

#include "yoke/core/backend.hpp"
#include "yoke/core/config.hpp"
#include "yoke/core/function_ref.hpp"

namespace yoke::detail::cpu {

/// The items [begin, end).
struct Share {
  Index begin;
  Index end;

  Index size() const { return end - begin; }
};

/// One of `parts` even parts of `count` items, which are cut at multiples of `grain`.
inline Share even_share(Index part, Index parts, Index count, Index grain) {
  if (parts == 1) return {0, count};
  const Index grains = ceil_div(count, grain);
  const Index each = grains / parts;
  const Index extra = grains % parts;
  const auto start = [&](Index at) {
    return smaller((at * each + smaller(at, extra)) * grain, count);
  };
  return {start(part), start(part + 1)};
}

inline constexpr int no_team = -1;

/// Which of its team's threads this is. Unlike a member's rank, it is below the count of threads.
extern thread_local constinit int worker_number;

/// One thread of a team.
struct Member {
  int rank;
  int team_size;

  Share share(Index count, Index grain = 1) const {
    return even_share(rank, team_size, count, grain);
  }
};

/// Calls `work` once for each member of a team, on up to `threads` threads and in the default
/// floating-point mode, and waits. The first exception that a member throws reaches the caller.
///
/// The team may have any size, and one thread may be several members in turn. It is smaller inside
/// another team, after a fork, and when no more threads can start. While other processes hold the
/// cores, the calling thread does short work by itself.
void run_team(int threads, FunctionRef<void(Member)> work);

/// The same for members that wait for each other. There are at most `threads`, and all run at once.
/// One thread would take about `nanoseconds`.
void run_coupled_team(int threads, Index nanoseconds, FunctionRef<void(Member)> work);

/// Work that takes one thread less than this is done before a team would be. Waking a team and
/// waiting for it takes 1 to 2 µs with 2 threads, and 3.4 µs with 16.
inline Index least_shared_nanoseconds(int threads) { return 3400 + 50 * Index{threads}; }

/// The threads for a pass over `bytes`. It is one or all, never between: libgomp destroys and
/// recreates threads whenever the size of the team changes.
inline int threads_for(const Backend& backend, Index bytes) {
  constexpr Index bytes_per_nanosecond = 80;  // From L2.
  const int threads = backend.threads();
  return bytes < least_shared_nanoseconds(threads) * bytes_per_nanosecond ? 1 : threads;
}

}  // namespace yoke::detail::cpu

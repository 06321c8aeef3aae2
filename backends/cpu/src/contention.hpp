#pragma once

// OpenMP's threads spin while they wait. When other processes share the cores, a team waits for a
// whole time slice whenever one member has none, and short calls run tens of times slower than on
// one thread. So each calling thread weighs the time that its team loses against what it saves.

#include <chrono>

namespace yoke::detail::cpu {

class Contention {
 public:
  using Clock = std::chrono::steady_clock;
  using Duration = Clock::duration;

  /// A member that starts so late had no core. Waking one from sleep takes a tenth of it.
  static constexpr Duration least_stall = std::chrono::milliseconds(1);

  /// Work that takes one thread less than this is quicker alone. It is 0 unless the cores are busy.
  Duration patience() {
    if (stall_ != Duration{} && Clock::now() >= alone_until_) stall_ = {};
    return 2 * stall_;
  }

  /// Counts a call whose last member started `late`, and which the other members' work made shorter
  /// by `saved`.
  void note(Clock::time_point now, Duration late, Duration saved);

 private:
  Duration debt_{};   // What was lost, less what was saved.
  Duration stall_{};  // The latest, until the pause is over.
  Duration pause_{};
  Clock::time_point alone_until_;
};

}  // namespace yoke::detail::cpu

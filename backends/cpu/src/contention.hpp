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

  /// `others_run` tells whether any other thread may want a core.
  constexpr explicit Contention(bool (*others_run)()) : others_run_(others_run) {}

  /// Whether the next call may do without the clock, which costs a short call 4%. Most may, while
  /// nothing stalls.
  bool skips_call() {
    if (skips_ == 0) return false;
    --skips_;
    return true;
  }

  /// Work that takes one thread less than this is quicker alone. It is 0 unless the cores are busy.
  Duration patience(Clock::time_point now) {
    if (stall_ != Duration{} && now >= next_look_) look(now);
    return 2 * stall_;
  }

  /// Whether a call's members must be timed, which slows a short call by a tenth.
  bool watches(Clock::time_point now) const { return now < watch_until_; }

  /// Notes how long a call took. One that may have stalled starts a watch.
  void note_length(Clock::time_point now, Duration length);

  /// Counts a watched call whose last member started `late`, and which the other members' work made
  /// shorter by `saved`.
  void note(Clock::time_point now, Duration late, Duration saved);

 private:
  void look(Clock::time_point now);

  bool (*others_run_)();
  Duration debt_{};   // What was lost, less what was saved.
  int stalls_ = 0;    // Since there was no debt.
  Duration stall_{};  // The latest, until the pause is over.
  int skips_ = 0;
  Duration pause_{};
  Clock::time_point alone_until_;
  Clock::time_point next_look_;
  Clock::time_point watch_until_;
};

/// False if Linux says that only the calling thread is ready to run.
bool other_threads_run();

}  // namespace yoke::detail::cpu

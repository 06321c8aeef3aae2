#pragma once

// Whether a built-in pass of middling length runs on one thread or on all. A team's cost differs
// several times between machines, and a pass's speed between caches, so both ways are timed now and
// then. The bits are the same either way.

#include <chrono>
#include <cstdint>

#include "yoke/cpu/team.hpp"

namespace yoke::detail::cpu {

/// What is known of passes of one kind and about one size. A trial times a few calls in the usual
/// way, and then as many in the other, since the first of them find their data in the wrong caches.
class Crossover {
 public:
  constexpr explicit Crossover(bool shares = false) : shares_(shares) {}

  /// Whether the next call is to be shared out.
  bool shares() const { return shares_ != (calls_left_ <= trial_calls); }

  /// Whether it is to be timed. `note` must then follow it, and else `skip`.
  bool is_timed() const { return calls_left_ <= 2 * trial_calls; }

  void skip() { --calls_left_; }
  void note(float nanoseconds, Index bytes);

 private:
  static constexpr int trial_calls = 6;

  void end_trial(float usual_nanoseconds);

  bool shares_;
  int calls_left_ = 8 * trial_calls;
  float usual_ = 0;  ///< The least nanoseconds for a byte, in this trial.
  float other_ = 0;
  float other_total_ = 0;
};

enum class PassKind : std::uint8_t { copy, elementwise, reduction, axis_sum, gemv, spmv };

template <class T>
int variant_of(int operation, bool has_long_runs) {
  return 4 * operation + (has_long_runs ? 2 : 0) + (sizeof(T) == sizeof(double) ? 1 : 0);
}

/// Chooses the threads for the pass that runs while it lives. Passes whose speeds differ must
/// differ in their `variant`, from 0 to 255.
class PassThreads {
 public:
  PassThreads(const Backend& backend, PassKind kind, int variant, Index bytes);
  PassThreads(const PassThreads&) = delete;
  PassThreads& operator=(const PassThreads&) = delete;

  ~PassThreads() {
    if (timed_ != nullptr) note_time();
  }

  int count() const { return count_; }

 private:
  void note_time();

  int count_;
  Index bytes_;
  Crossover* timed_ = nullptr;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace yoke::detail::cpu

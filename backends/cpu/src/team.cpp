#include "yoke/cpu/team.hpp"

#include <omp.h>
#include <sched.h>

#include <atomic>
#include <exception>
#include <utility>

#include "contention.hpp"
#include "race_hints.hpp"
#include "seats.hpp"
#include "workers.hpp"
#include "yoke/core/access.hpp"
#include "yoke/core/activity.hpp"
#include "yoke/core/assert.hpp"
#include "yoke/core/float_mode.hpp"
#include "yoke/core/fork.hpp"
#include "yoke/core/settings.hpp"

namespace yoke::detail::cpu {

thread_local constinit int worker_number = no_team;

namespace {

using Clock = Contention::Clock;

thread_local constinit Contention contention(other_threads_run);
thread_local constinit Seats own_seats;

/// Threads that sleep while they wait hold nobody up.
bool waits_passively() {
  return once([] { return setting("OMP_WAIT_POLICY") == "passive"; });
}

bool in_team() { return worker_number != no_team; }

class TeamScope {
 public:
  explicit TeamScope(int number) : outer_(worker_number) { worker_number = number; }
  TeamScope(const TeamScope&) = delete;
  TeamScope& operator=(const TeamScope&) = delete;
  ~TeamScope() { worker_number = outer_; }

 private:
  int outer_;
  DefaultFloatMode mode_;
};

/// What members tell the calling thread, which is seldom anything.
struct Outcome {
  std::atomic<bool> failed{false};
  std::exception_ptr exception;  ///< The first.
  std::atomic<Index> points{0};  ///< Of the other threads' `kernel_facts`.
  std::atomic<Index> simd_points{0};
};

/// A failure that a SIMD loop noted comes before any exception that followed from it.
void work_and_check(FunctionRef<void(Member)> work, Member member) {
  try {
    work(member);
  } catch (...) {
    throw_noted_failure();
    throw;
  }
  if (seldom(noted_failure != NotedFailure::none)) throw_noted_failure();
}

void run_member(FunctionRef<void(Member)> work, Seats* seats, Outcome& outcome) {
  hint_acquire(&outcome.failed);
  if (seats != nullptr) seats->take(omp_get_thread_num(), omp_get_num_threads(), sched_getcpu());
  try {
    const TeamScope scope(omp_get_thread_num());
    work_and_check(work, {worker_number, omp_get_num_threads()});
  } catch (...) {
    if (!outcome.failed.exchange(true)) outcome.exception = std::current_exception();
  }
  if (seldom(kernel_facts.points != 0) && omp_get_thread_num() != 0) {
    outcome.points += std::exchange(kernel_facts.points, 0);
    outcome.simd_points += std::exchange(kernel_facts.simd_points, 0);
  }
  hint_release(&outcome.exception);
}

/// Workers read the region's variables before they can give a hint.
[[gnu::no_sanitize_thread]] void run_members(int threads, FunctionRef<void(Member)> work,
                                             Outcome& outcome) {
  Seats* const seats = waits_passively() ? nullptr : &own_seats;
  hint_release(&outcome.failed);
#pragma omp parallel num_threads(threads) firstprivate(work, seats) shared(outcome)
  run_member(work, seats, outcome);
  hint_acquire(&outcome.exception);
}

/// The same, and tells `contention` how the team fared.
void run_watched(int threads, Clock::time_point start, FunctionRef<void(Member)> work,
                 Outcome& outcome) {
  std::atomic<Clock::duration> latest;
  Clock::duration own_part{};
  const auto timed = [&](Member member) {
    const Clock::time_point begun = Clock::now();
    const Clock::duration late = begun - start;
    if (late >= Contention::least_stall && late > latest.load()) latest = late;
    work(member);
    if (member.rank == 0) own_part = Clock::now() - begun;
  };
  run_members(threads, timed, outcome);
  contention.note(start + latest.load() + own_part, latest, own_part * (threads - 1));
}

void take_outcome(const Outcome& outcome) {
  if (seldom(outcome.points != 0)) kernel_facts.add({0, 0, outcome.points, outcome.simd_points});
  try {
    if (outcome.exception) std::rethrow_exception(outcome.exception);
  } catch (const AccessError& error) {
    throw_access_error(error.access());  // Only this thread knows the kernel's label.
  } catch (const AssertionError& error) {
    throw_assertion(error.text());
  }
}

void run_untimed(int threads, FunctionRef<void(Member)> work) {
  Outcome outcome;
  run_members(secure_workers(threads), work, outcome);
  take_outcome(outcome);
}

void run_timed(int threads, Clock::time_point start, FunctionRef<void(Member)> work) {
  if (waits_passively()) return run_untimed(threads, work);

  const int granted = secure_workers(threads);
  Outcome outcome;
  contention.watches(start) ? run_watched(granted, start, work, outcome)
                            : run_members(granted, work, outcome);
  const Clock::time_point end = Clock::now();
  contention.note_length(end, end - start);
  take_outcome(outcome);
}

void run_as(Member member, FunctionRef<void(Member)> work) {
  const TeamScope scope(larger(worker_number, 0));
  work_and_check(work, member);
}

/// Does the work in small parts, and calls the team once the rest would outlast its patience.
void start_alone(int threads, Clock::duration patience, FunctionRef<void(Member)> work) {
  const int parts = 4 * threads;
  const Clock::time_point start = Clock::now();
  for (int done = 1; done <= parts; ++done) {
    run_as({done - 1, parts}, work);
    if ((Clock::now() - start) * (parts - done) <= patience * done) continue;
    return run_timed(threads, Clock::now(), [&](Member member) {
      for (int part = done + member.rank; part < parts; part += member.team_size)
        work({part, parts});
    });
  }
}

}  // namespace

void run_team(int threads, FunctionRef<void(Member)> work) {
  if (threads == 1 || in_team()) return run_as({0, 1}, work);
  if (contention.skips_call()) return run_untimed(threads, work);
  const Clock::time_point now = Clock::now();
  const Clock::duration patience = contention.patience(now);
  patience.count() > 0 ? start_alone(threads, patience, work) : run_timed(threads, now, work);
}

void run_coupled_team(int threads, Index nanoseconds, FunctionRef<void(Member)> work) {
  if (threads == 1 || in_team()) return run_as({0, 1}, work);
  if (contention.skips_call()) return run_untimed(threads, work);
  const Clock::time_point now = Clock::now();
  const bool alone = std::chrono::nanoseconds(nanoseconds) < contention.patience(now);
  alone ? run_as({0, 1}, work) : run_timed(threads, now, work);
}

}  // namespace yoke::detail::cpu

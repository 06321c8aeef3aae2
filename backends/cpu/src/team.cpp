#include "yoke/cpu/team.hpp"

#include <omp.h>
#include <pthread.h>
#include <sys/single_threaded.h>

#include <atomic>
#include <exception>

#include "race_hints.hpp"
#include "yoke/backends/float_mode.hpp"
#include "yoke/core/access.hpp"

namespace yoke::detail::cpu {
namespace {

// OpenMP's workers do not survive a fork, and a child that waits for them hangs. So the child of a
// process that ever had threads, yoke's or not, works alone.
std::atomic<bool> parent_had_threads{false};
std::atomic<bool> workers_lost{false};

[[maybe_unused]] const int fork_handlers =
    pthread_atfork([] { parent_had_threads = __libc_single_threaded == 0; }, nullptr,
                   [] { workers_lost = workers_lost || parent_had_threads; });

thread_local bool in_team = false;

class TeamScope {
 public:
  TeamScope() : outer_(in_team) { in_team = true; }
  TeamScope(const TeamScope&) = delete;
  TeamScope& operator=(const TeamScope&) = delete;
  ~TeamScope() { in_team = outer_; }

 private:
  bool outer_;
  DefaultFloatMode mode_;
};

/// The first exception of a team.
struct Failure {
  std::atomic<bool> happened{false};
  std::exception_ptr exception;
};

void run_member(FunctionRef<void(Member)> work, Failure& failure) {
  hint_acquire(&failure.happened);
  try {
    const TeamScope scope;
    work({omp_get_thread_num(), omp_get_num_threads()});
  } catch (...) {
    if (!failure.happened.exchange(true)) failure.exception = std::current_exception();
  }
  hint_release(&failure.exception);
}

/// Workers read the region's variables before they can give a hint.
[[gnu::no_sanitize_thread]] void run_members(int threads, FunctionRef<void(Member)> work,
                                             Failure& failure) {
  hint_release(&failure.happened);
#pragma omp parallel num_threads(threads) default(none) firstprivate(work) shared(failure)
  run_member(work, failure);
  hint_acquire(&failure.exception);
}

}  // namespace

void run_team(int threads, FunctionRef<void(Member)> work) {
  if (threads == 1 || in_team || workers_lost) {
    const TeamScope scope;
    work({0, 1});
    return;
  }
  Failure failure;
  run_members(threads, work, failure);
  try {
    if (failure.exception) std::rethrow_exception(failure.exception);
  } catch (const AccessError& error) {
    throw_access_error(error.access());  // Only this thread knows the kernel's label.
  }
}

}  // namespace yoke::detail::cpu

#include "yoke/cpu/team.hpp"

#include <omp.h>
#include <pthread.h>
#include <sys/single_threaded.h>

#include <atomic>
#include <exception>

#include "yoke/backends/float_mode.hpp"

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

}  // namespace

void run_team(int threads, FunctionRef<void(Member)> work) {
  if (threads == 1 || in_team || workers_lost) {
    const TeamScope scope;
    work({0, 1});
    return;
  }
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads) default(none) firstprivate(work) shared(failed, failure)
  {
    try {
      const TeamScope scope;
      work({omp_get_thread_num(), omp_get_num_threads()});
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace yoke::detail::cpu

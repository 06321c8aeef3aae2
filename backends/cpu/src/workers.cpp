#include "workers.hpp"

#include <fcntl.h>
#include <omp.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <mutex>
#include <sstream>
#include <string_view>
#include <thread>
#include <vector>

#include "yoke/core/float_mode.hpp"
#include "yoke/core/settings.hpp"

namespace yoke::detail::cpu {
namespace {

/// Calls only what is safe in a signal handler, as `fork` is.
bool has_one_thread() {
  std::array<char, 4096> status{};
  const int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool readable = read(file, status.data(), status.size() - 1) > 0;
  close(file);
  return readable &&
         std::string_view(status.data()).find("\nThreads:\t1\n") != std::string_view::npos;
}

// The child of a process that has threads, yoke's or not, works alone.
std::atomic<bool> parent_had_threads{false};
std::atomic<bool> workers_lost{false};

[[maybe_unused]] const int fork_handlers =
    pthread_atfork([] { parent_had_threads = !has_one_thread(); }, nullptr,
                   [] { workers_lost = workers_lost || parent_had_threads; });

/// What OpenMP's settings ask for, or 0.
std::size_t worker_stack_bytes() {
  for (const char* name : {"OMP_STACKSIZE", "GOMP_STACKSIZE"}) {
    std::istringstream text(setting(name));
    std::size_t count = 0;
    char unit = 'k';
    if (!(text >> count)) continue;
    text >> unit;
    const std::size_t power = std::string_view("bkmg").find(unit);
    if (power != std::string_view::npos) return count << (10 * power);
  }
  return 0;
}

/// A thread that only notes its number, and ends when the gate opens.
struct StandIn {
  std::mutex* gate;
  pthread_t thread{};
  long number = 0;

  static void* run(void* self) {
    static_cast<StandIn*>(self)->number = syscall(SYS_gettid);
    const std::lock_guard lock(*static_cast<StandIn*>(self)->gate);
    return nullptr;
  }
};

/// How many of `count` more threads to ask OpenMP for. It finds out by starting as many of its own.
int startable(int count) {
  std::mutex gate;
  std::vector<StandIn> trials(count, StandIn{&gate});
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (const std::size_t bytes = worker_stack_bytes()) pthread_attr_setstacksize(&attributes, bytes);
  int started = 0;
  gate.lock();
  for (StandIn& trial : trials) {
    if (pthread_create(&trial.thread, &attributes, StandIn::run, &trial) != 0) break;
    ++started;
  }
  gate.unlock();
  pthread_attr_destroy(&attributes);
  for (int i = 0; i < started; ++i) {
    pthread_join(trials[i].thread, nullptr);
    // The kernel counts a thread against the limits for a little longer.
    while (syscall(SYS_tgkill, getpid(), trials[i].number, 0) == 0) std::this_thread::yield();
  }
  return started == count ? count : started / 2;  // The program needs some of what is left.
}

}  // namespace

int secure_workers(int wanted) {
  using std::chrono::steady_clock;
  thread_local constinit int team = 1;  // OpenMP keeps the threads of the latest.
  thread_local constinit steady_clock::time_point next_trial;

  if (workers_lost) return 1;
  if (omp_get_level() > 0) {  // A nested team is started anew each time, if at all.
    return omp_get_active_level() < omp_get_max_active_levels() ? 1 + startable(wanted - 1)
                                                                : wanted;
  }
  if (wanted > team) wanted = std::min(wanted, omp_get_thread_limit());
  if (wanted <= team) return team = wanted;
  if (steady_clock::now() < next_trial) return team;

  team += startable(wanted - team);
  if (team < wanted) next_trial = steady_clock::now() + std::chrono::seconds(10);
  // The program's own parallel regions will get these threads, with the mode that they inherit.
  DefaultFloatMode::as_caller([size = team] {
#pragma omp parallel num_threads(size) default(none)
    std::this_thread::yield();
  });
  return team;
}

}  // namespace yoke::detail::cpu

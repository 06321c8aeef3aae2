// The cpu backend among other people's threads and processes.

#include <omp.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "contention.hpp"
#include "seats.hpp"
#include "support/float_state.hpp"
#include "support/support.hpp"

namespace test {
namespace {

/// Whether a product of ones, and its sum, come out right on four threads.
bool computes_right() {
  const ExecutionSpace exec = yoke::select_space("cpu:4");
  Array<double, 2> a(exec, {200, 200});
  Array<double, 2> c(exec, {200, 200});
  yoke::fill(exec, 1, a);
  yoke::matmul(exec, a, a, c);
  return yoke::sum(exec, c) == 200.0 * 200 * 200;
}

TEST_CASE("operations work inside a caller's parallel region") {
  int wrong = 0;
#pragma omp parallel num_threads(3) default(none) reduction(+ : wrong)
  wrong += computes_right() ? 0 : 1;
  CHECK(wrong == 0);
}

TEST_CASE("the caller's OpenMP settings stay as they are") {
  const int before = omp_get_max_threads();
  omp_set_num_threads(3);
  CHECK(computes_right());
  CHECK(omp_get_max_threads() == 3);
  omp_set_num_threads(before);
}

TEST_CASE("a child of fork can compute") {
  REQUIRE(computes_right());
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // A hang ends as a failure.
    _exit(computes_right() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}

TEST_CASE("the threads that yoke starts have the caller's floating-point mode") {
  int rounding_up = 0;
  std::thread([&] {  // It has no OpenMP threads yet.
    std::fesetround(FE_UPWARD);
    computes_right();
#pragma omp parallel num_threads(4) default(none) reduction(+ : rounding_up)
    rounding_up += unknown(1.0F) + unknown(1e-20F) > 1 ? 1 : 0;
  })
      .join();
  CHECK(rounding_up == 4);
}

TEST_CASE("a thread works alone only once its team loses more than it saves") {
  using namespace std::chrono_literals;
  using yoke::detail::cpu::Contention;
  const auto now = Contention::Clock::now();
  const auto after = [&](int calls, auto late, auto saved, int healthy_calls, bool (*busy)()) {
    Contention contention(busy);
    for (int call = 0; call < healthy_calls; ++call) contention.note(now, 5us, 20us);
    for (int call = 0; call < calls; ++call) contention.note(now, late, saved);
    return contention;
  };
  const auto busy = [] { return true; };
  CHECK(after(10, 4ms, 20us, 0, busy).patience(now) == 8ms);
  CHECK(after(10, 900us, 20us, 0, busy).patience(now) == 0ms);
  CHECK(after(10, 4ms, 50ms, 0, busy).patience(now) == 0ms);
  CHECK(after(10, 4ms, 20us, 10'000, busy).patience(now) == 0ms);
  CHECK(after(2, 50ms, 0ms, 0, busy).patience(now) == 0ms);
  CHECK(after(10, 4ms, 20us, 0, busy).patience(now + 2s) == 0ms);
  CHECK(after(10, 4ms, 20us, 0, [] { return false; }).patience(now) == 0ms);

  Contention contention(busy);
  contention.note_length(now, 500us);
  CHECK_FALSE(contention.watches(now));
  int skipped = 0;
  while (skipped < 100 && contention.skips_call()) ++skipped;
  CHECK((skipped > 0 && skipped < 100));
  contention.note_length(now, 4ms);
  CHECK_FALSE(contention.skips_call());
  CHECK(contention.watches(now + 10ms));
  CHECK_FALSE(contention.watches(now + 1s));
}

TEST_CASE("a worker leaves a core that another member has, and keeps its affinity") {
  const auto affinity = [] {
    cpu_set_t cores;
    REQUIRE(sched_getaffinity(0, sizeof(cores), &cores) == 0);
    return cores;
  };
  const cpu_set_t before = affinity();
  const bool has_another = CPU_COUNT(&before) > 1;
  const int core = sched_getcpu();

  yoke::detail::cpu::Seats seats;
  seats.take(1, 2, core);
  CHECK(seats.core_of(1) == core);
  seats.take(0, 2, core);
  CHECK(seats.core_of(0) == core);
  seats.take(1, 2, core);
  CHECK((seats.core_of(1) != core) == has_another);
  const cpu_set_t after = affinity();
  CHECK(CPU_EQUAL(&before, &after));
}

}  // namespace
}  // namespace test

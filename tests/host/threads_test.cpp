// The cpu backend among other people's threads and processes.

#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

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

}  // namespace
}  // namespace test

// Forks before and after the first use of a backend, and prints how each child fared.

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#include "yoke/yoke.hpp"

namespace {

bool sums_right(const yoke::ExecutionSpace& exec) {
  yoke::Array<float> x(exec, {1'000'000});
  yoke::fill(exec, 1, x);
  return yoke::sum(exec, x) == 1'000'000;
}

void in_child(const char* when, yoke::detail::FunctionRef<bool()> work) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // A hang ends with no line.
    try {
      std::printf("%s: %s\n", when, work() ? "right" : "wrong");
    } catch (const yoke::Error& error) {
      std::printf("%s: %s\n", when, error.what());
    }
    std::fflush(stdout);
    _exit(0);
  }
  waitpid(child, nullptr, 0);
}

}  // namespace

int main() {
  // This child could not use CUDA if loading yoke, or using the CPU, had started it.
  if (!sums_right(yoke::select_space("cpu:3"))) return 1;
  in_child("before", [] { return sums_right(yoke::select_space()); });

  const yoke::ExecutionSpace exec = yoke::select_space();
  if (!sums_right(exec)) return 1;
  in_child("after", [&] { return sums_right(exec); });
  in_child("on the CPU", [] { return sums_right(yoke::select_space("cpu:3")); });
  return sums_right(exec) ? 0 : 1;
}

// Prints whether a kernel's functions were compiled into its loop, as they must be to vectorise.

#include <cstdio>

#include "yoke/yoke.hpp"

extern int scalar_calls;

YOKE_FUNCTION inline double power(double x) { return yoke::math::pow(x, 1.5); }

[[gnu::always_inline]] YOKE_FUNCTION inline double helper(double x, yoke::Index id) {
  return power(x) + yoke::Random(1, id).normal();
}

void run(const yoke::ExecutionSpace& exec, yoke::View<double> x) {
  yoke::parallel_for(exec, "helped", x.size(),
                     YOKE_KERNEL((yoke::Index i) { x(i) = helper(x(i), i); }));
}

/// A second caller changes the order in which g++ takes the functions.
[[gnu::noinline]] double elsewhere(double x) { return helper(x, 0); }

int main() {
  const yoke::ExecutionSpace exec = yoke::select_space();
  yoke::Array<double> x(exec, {1000});
  run(exec, x.view());
  std::printf("%d scalar calls\n", scalar_calls);
}

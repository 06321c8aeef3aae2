// Prints whether a kernel's functions were compiled into its loop, as they must be to vectorise.

#include <cstdio>

#include "yoke/yoke.hpp"

extern int scalar_calls;

namespace {

YOKE_FUNCTION inline double power(const double& x) { return yoke::math::pow(x, 1.5); }

[[gnu::always_inline]] YOKE_FUNCTION inline double helper(double x, yoke::Index id) {
  return power(x) + yoke::Random(1, id).normal();
}

}  // namespace

/// A second caller changes the order in which g++ takes the functions.
[[gnu::noinline]] double elsewhere(double x) { return helper(x, 0); }

int main() {
  const yoke::ExecutionSpace exec = yoke::select_space();
  yoke::Array<double> x(exec, {1000});
  const auto v = x.view();
  yoke::parallel_for(exec, "helped", v.size(),
                     YOKE_KERNEL((yoke::Index i) { v(i) = helper(v(i), i); }));
  std::printf("%d scalar calls\n", scalar_calls);
}

#include <algorithm>

#include "support/functions.cpp"  // NOLINT(bugprone-suspicious-include): its kernels get this file's flags.

namespace test {
namespace {

TEST_CASE_TEMPLATE("a function's bits do not depend on its file's flags", T, float, double) {
  const Arguments<T> arguments = hard_arguments<T>(20'000, 1);
  for (const MathFunction<T>& function : math_functions<T>()) {
    std::vector<T> expected(arguments.x.size());
    std::transform(arguments.x.begin(), arguments.x.end(), arguments.y.begin(), expected.begin(),
                   function.on_host);
    const Index at = first_difference(results_of(function, arguments), expected);
    CHECK_MESSAGE(at == -1, function.name, " of ", arguments.x[at], " and ", arguments.y[at]);
  }
}

}  // namespace
}  // namespace test

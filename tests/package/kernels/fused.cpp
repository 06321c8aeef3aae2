#include <string_view>
#include <yoke/yoke.hpp>

static_assert(std::string_view(GREETING) == "a, (b) > c",
              "CMAKE_CXX_FLAGS must reach kernel files");

/// What rounding takes from x·x if the two operations are fused, and else 0.
double rounding_error(const yoke::ExecutionSpace& exec, double x, double square) {
  return yoke::parallel_reduce(exec, "fused", 1, yoke::Sum<double>{}, YOKE_KERNEL((yoke::Index i) {
                                 return (x + static_cast<double>(i)) * x - square;
                               }));
}

#include "support/mirrored.hpp"

namespace test {
namespace {

TEST_CASE("solve_batched pivots, and a singular system spoils no other") {
  auto a = upload<double, 3>({0, 1, 4, 0, 1e-20, 1, 1, 1, 1, 0, 0, 1, 1, 2,
                              2, 4, 2, 0, 0,     2, 0, 1, 0, 1, 1, 1, 1, nan<double>},
                             {7, 2, 2});
  auto b = upload<double, 2>({3, 8, 1, 2, 2, 4, 2, 4, 2, 4, 5, 6, 7, 8}, {7, 2});
  Array<Index> status(space(), {7});
  yoke::fill(space(), -1, status);
  yoke::solve_batched(space(), a, b, status);
  CHECK(holds(b, {2, 3, 1, 1, 2, 4, 2, 4, 1, 2, 5, 6, 7, 8}));
  CHECK(holds(status, {0, 0, 0, 2, 0, 1, 2}));
  CHECK(holds(yoke::slice(a, 3, yoke::all, yoke::all), {2, 4, 0.5, 0}));
}

template <class T>
void check_systems(Random& random, Index count, Index n) {
  INFO(count, " systems of ", n);
  Mirrored<T, 3> a(random, scattered<3>(random, {count, n, n}));
  Mirrored<T, 2> b(random, scattered<2>(random, {count, n}));
  Mirrored<int, 1> status(random, scattered<1>(random, {count}));
  const std::vector<T> matrices = download(a.on_host(), serial());
  const std::vector<T> sides = download(b.on_host(), serial());
  const auto solve = [](const ExecutionSpace& exec, auto... operands) {
    yoke::solve_batched(exec, operands...);
  };
  check_against_reference(solve, a, b, status);

  const std::vector<T> x = download(b.on_host(), serial());
  CHECK(download(status.on_host(), serial()) == std::vector<int>(count));
  double worst = 0;  // Of the backward error, which pivoting keeps small whatever the condition.
  for (Index row = 0; row < count * n; ++row) {
    double residual = sides[row];
    double size = 0;
    for (Index j = 0; j < n; ++j) {
      residual -= double{matrices[row * n + j]} * x[row / n * n + j];
      size += std::abs(x[row / n * n + j]);
    }
    worst = std::max(worst, std::abs(residual) / size);
  }
  CHECK(worst < 16 * std::numeric_limits<T>::epsilon());

  // Few distinct values make ties between pivots, and singular matrices.
  const auto coarse = [&](T) {
    return random.integer(0, 40 * n * n) == 0 ? random.pick({nan<T>, inf<T>})
                                              : random.pick<T>({0, 0, -T{0}, 1, -1, 2});
  };
  a.transform(coarse);
  b.transform(coarse);
  check_against_reference(solve, a, b, status);
}

TEST_CASE("solve_batched has a small backward error, and the same bits, at every size") {
  Random random(18);
  for (Index n = 0; n <= 34; ++n) {
    check_systems<float>(random, random.integer(1, 300 / (n + 1)), n);
    check_systems<double>(random, random.integer(1, 300 / (n + 1)), n);
  }
  check_systems<double>(random, 0, 3);
  check_systems<float>(random, 3000, 3);
  check_systems<double>(random, 2, 70);
  if (on_cuda()) check_systems<float>(random, 2, 300);
}

TEST_CASE("solve_batched refuses shapes that do not fit, and overlaps") {
  Array<float, 3> a(space(), {4, 3, 3});
  Array<float, 2> b(space(), {4, 3});
  Array<int> status(space(), {4});
  const auto two = yoke::between(0, 2);
  CHECK_ERROR("matrices is 4x3x2; each must be square",
              yoke::solve_batched(space(), yoke::slice(a, yoke::all, yoke::all, two), b, status));
  CHECK_ERROR("sides is 4x2",
              yoke::solve_batched(space(), a, yoke::slice(b, yoke::all, two), status));
  CHECK_ERROR("each matrix must have a status",
              yoke::solve_batched(space(), a, b, yoke::slice(status, two)));
  CHECK_ERROR("overlap",
              yoke::solve_batched(space(), a, yoke::slice(a, yoke::all, 0, yoke::all), status));
}

}  // namespace
}  // namespace test

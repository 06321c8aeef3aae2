// The heat equation in a box with fixed walls, as a module for Python.

#include <algorithm>
#include <utility>
#include <yoke/python.hpp>
#include <yoke/yoke.hpp>

using yoke::Index;

namespace {

void step(const yoke::ExecutionSpace& exec, double ratio, yoke::View<const double, 3> u,
          yoke::View<double, 3> next) {
  const yoke::Range<3> interior({1, 1, 1}, {u.extent(0) - 1, u.extent(1) - 1, u.extent(2) - 1});
  yoke::parallel_for(exec, "step", interior, YOKE_KERNEL((Index i, Index j, Index k) {
                       const double around = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) +
                                             u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1);
                       next(i, j, k) = u(i, j, k) + ratio * (around - 6 * u(i, j, k));
                     }));
}

void advance(const yoke::ExecutionSpace& exec, yoke::View<double, 3> field, double ratio,
             int steps) {
  const bool is_stable = ratio >= 0 && ratio <= 1.0 / 6;
  if (!is_stable)
    throw yoke::Error("advance: the ratio must be from 0 to 1/6, or the steps are unstable");
  if (std::min({field.extent(0), field.extent(1), field.extent(2)}) < 3)
    return;  // It is all walls.
  yoke::Array<double, 3> spare = yoke::to_space(exec, field);
  yoke::View<double, 3> now = field;
  yoke::View<double, 3> next = spare.view();
  for (int done = 0; done < steps; ++done, std::swap(now, next)) step(exec, ratio, now, next);
  yoke::copy(exec, now, field);
}

}  // namespace

NB_MODULE(heat_solver, m) {
  using namespace nanobind::literals;
  m.def("advance", &advance, "space"_a, "field"_a, "ratio"_a, "steps"_a,
        nanobind::call_guard<nanobind::gil_scoped_release>(),
        "Takes explicit steps in place. The ratio is the time step over the spacing squared.");
}

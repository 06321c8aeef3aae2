// The heat equation in a unit cube with cold walls, by explicit steps. It starts from
// sin(πx)·sin(πy)·sin(πz), which keeps its shape and decays as exp(−3π²t).
//
// Usage: heat [FILE], where FILE gets the last field as raw doubles.

#include <cmath>
#include <cstdio>
#include <fstream>
#include <numbers>
#include <vector>
#include <yoke/yoke.hpp>

using yoke::Index;

namespace {

constexpr Index n = 65;  // Points along a side, walls included.
constexpr int steps = 200;
constexpr double spacing = 1.0 / (n - 1);
constexpr double ratio = 0.125;  // The time step over the spacing squared. It is stable up to 1/6.

void step(const yoke::ExecutionSpace& exec, yoke::View<const double, 3> u,
          yoke::View<double, 3> next) {
  const yoke::Range<3> interior({1, 1, 1}, {n - 1, n - 1, n - 1});
  yoke::parallel_for(exec, "step", interior, YOKE_KERNEL((Index i, Index j, Index k) {
                       const double around = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) +
                                             u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1);
                       next(i, j, k) = u(i, j, k) + ratio * (around - 6 * u(i, j, k));
                     }));
}

}  // namespace

int main(int argc, char** argv) try {
  const yoke::ExecutionSpace exec = yoke::select_space();
  std::fprintf(stderr, "heat on %s\n", exec.name().c_str());

  // A GPU's sin rounds differently, so the host computes the profile for every backend.
  std::vector<double> profile(n);
  for (Index i = 1; i < n - 1; ++i) {
    profile[i] = std::sin(std::numbers::pi * static_cast<double>(i) * spacing);
  }
  yoke::Array<double> sines(exec, {n}, "sines");
  yoke::copy(exec, yoke::view(profile), sines);

  yoke::Array<double, 3> field(exec, {n, n, n}, "field");
  yoke::Array<double, 3> spare(exec, {n, n, n}, "spare");
  const auto s = sines.view();
  const auto u = field.view();
  const yoke::Range cube(field.extents());
  yoke::parallel_for(exec, "start", cube,
                     YOKE_KERNEL((Index i, Index j, Index k) { u(i, j, k) = s(i) * s(j) * s(k); }));

  const yoke::Recording two_steps = yoke::record(exec, "two steps", [&] {
    step(exec, field.view(), spare.view());
    step(exec, spare.view(), field.view());
  });
  for (int done = 0; done < steps; done += 2) two_steps.replay();

  const double time = steps * ratio * spacing * spacing;
  const double decay = std::exp(-3 * std::numbers::pi * std::numbers::pi * time);
  const auto [heat, peak, error] = yoke::parallel_reduce(
      exec, "measure", cube,
      yoke::Several(yoke::Sum<double>{}, yoke::Max<double>{}, yoke::Max<double>{}),
      YOKE_KERNEL((Index i, Index j, Index k) {
        return yoke::Values(u(i, j, k), u(i, j, k),
                            std::abs(u(i, j, k) - decay * s(i) * s(j) * s(k)));
      }));
  std::printf("after %d steps: heat %.17g, peak %.17g\n", steps, heat * spacing * spacing * spacing,
              peak);
  std::printf("the exact peak is %.6f, and the largest error %.3g\n", decay, error);

  if (argc > 1) {
    std::vector<double> values(field.size());
    yoke::copy(exec, field, yoke::view<3>(values, field.extents()));
    std::ofstream file(argv[1], std::ios::binary);
    file.write(reinterpret_cast<const char*>(values.data()),
               std::ssize(values) * Index{sizeof(double)});
    if (!file.flush()) throw yoke::Error(std::string("cannot write ") + argv[1]);
  }
  return error < 0.25 * spacing * spacing ? 0 : 1;  // The scheme is of second order.
} catch (const yoke::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// The whole programs of the README and the tutorial. Each has a namespace, so that they share one
// run of the compiler. package/tutorial.cmake builds them as a reader does.
//
// Usage: sample-programs NAME

#include <cstdio>
#include <iostream>
#include <map>
#include <string>
#include <yoke/yoke.hpp>

// NOLINTBEGIN(readability-duplicate-include)

namespace readme {
// sample: readme
#include <iostream>
#include <yoke/yoke.hpp>

int main() {
  auto exec = yoke::select_space();  // a GPU if there is one, else the CPU
  yoke::Array<double> x(exec, {1'000'000});
  auto v = x.view();
  yoke::parallel_for(exec, "terms", v.size(), YOKE_KERNEL((int i) { v(i) = 1.0 / (i + 1); }));
  std::cout << std::hexfloat << yoke::dot(exec, x, x) << '\n';  // the same bits on both
  return 0;
}
// end sample
}  // namespace readme

namespace first {
// sample: tutorial-first
#include <cstdio>
#include <yoke/yoke.hpp>

int main() {
  const yoke::ExecutionSpace exec = yoke::select_space();
  yoke::Array<double> x(exec, {1'000'000}, "x");
  yoke::fill(exec, 0.1, x);
  std::printf("running on %s\n", exec.name().c_str());
  std::printf("the sum is %.17g\n", yoke::sum(exec, x));
  return 0;
}
// end sample
}  // namespace first

// sample: tutorial-step
#include <cstdio>
#include <iostream>
#include <yoke/yoke.hpp>

using yoke::Index;
using Field = yoke::View<double, 2>;

constexpr Index n = 129;  // points along a side
constexpr int steps = 400;

// Sets each inner point of next to the mean of its four neighbours in now.
void step(const yoke::ExecutionSpace& exec, Field now, Field next) {
  const yoke::Range<2> inner({1, 1}, {n - 1, n - 1});
  const auto kernel = YOKE_KERNEL((Index i, Index j) {
    next(i, j) = 0.25 * (now(i - 1, j) + now(i + 1, j) + now(i, j - 1) + now(i, j + 1));
  });
  yoke::parallel_for(exec, "step", inner, kernel);
}
// end sample

// NOLINTEND(readability-duplicate-include)

// sample: tutorial-simulate
// Holds the top edge at 100 degrees, and lets the heat spread.
void simulate(const yoke::ExecutionSpace& exec, Field plate) {
  yoke::fill(exec, 100.0, yoke::slice(plate, 0, yoke::all));
  yoke::Array<double, 2> spare(exec, {n, n}, "spare");
  yoke::copy(exec, plate, spare);
  for (int done = 0; done < steps; done += 2) {
    step(exec, plate, spare.view());
    step(exec, spare.view(), plate);
  }
}

// Counts the points above 50 degrees.
int hot_points(const yoke::ExecutionSpace& exec, Field plate) {
  const auto term = YOKE_KERNEL((Index i, Index j) { return plate(i, j) > 50 ? 1 : 0; });
  return yoke::parallel_reduce(exec, "hot points", yoke::Range<2>({n, n}), yoke::Sum<int>{}, term);
}
// end sample

namespace buggy {
// sample: tutorial-buggy
int main() {
  const yoke::ExecutionSpace exec = yoke::select_space();
  yoke::Array<double, 2> plate(exec, {n, n}, "plate");
  simulate(exec, plate.view());
  const int hot = hot_points(exec, plate.view());

  const double sensor = plate.view()(10, n / 2);
  std::printf("%d hot points, and the sensor reads %.17g\n", hot, sensor);
  return 0;
}
// end sample
}  // namespace buggy

namespace fixed {
// sample: tutorial-fixed
int main() {
  const yoke::ExecutionSpace exec = yoke::select_space();
  yoke::Array<double, 2> plate(exec, {n, n}, "plate");
  simulate(exec, plate.view());
  const int hot = hot_points(exec, plate.view());

  yoke::Array<double, 2> on_host(exec, {n, n}, "on host", yoke::MemorySpace::host);
  yoke::copy(exec, plate, on_host);
  const double sensor = on_host.view()(10, n / 2);
  std::printf("%d hot points, and the sensor reads %.17g\n", hot, sensor);
  return 0;
}
// end sample
}  // namespace fixed

namespace compared {
// sample: tutorial-compared
int main() {
  const auto run = [](yoke::Trial& trial) {
    const Field plate = trial.output<double, 2>("plate", {n, n});
    simulate(trial.exec(), plate);
    trial.result("hot points", hot_points(trial.exec(), plate));
  };
  const yoke::Comparison result = yoke::compare(run, {.backends = {"serial", "cpu:2", "sim"}});
  std::cout << result.text();
  return result.same_bits() ? 0 : 1;
}
// end sample
}  // namespace compared

namespace in_place {
// sample: tutorial-in-place
int main() {
  const auto run = [](yoke::Trial& trial) {
    const Field plate = trial.output<double, 2>("plate", {n, n});
    yoke::fill(trial.exec(), 100.0, yoke::slice(plate, 0, yoke::all));
    step(trial.exec(), plate, plate);  // wrong: reads points that it also writes
  };
  const yoke::Comparison result = yoke::compare(run, {.backends = {"serial", "sim"}});
  std::cout << result.text();
  return result.same_bits() ? 0 : 1;
}
// end sample
}  // namespace in_place

int main(int argc, char** argv) {
  const std::map<std::string, int (*)()> programs{
      {"readme", readme::main}, {"first", first::main},       {"buggy", buggy::main},
      {"fixed", fixed::main},   {"compared", compared::main}, {"in-place", in_place::main}};
  return argc == 2 ? programs.at(argv[1])() : 2;
}

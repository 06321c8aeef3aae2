// A kernel file in a program with settings of its own: _GLIBCXX_DEBUG, the macros of C's headers, a
// precompiled header, and an ordinary file that may fuse a * b + c.

#include <complex.h>  // NOLINT(modernize-deprecated-headers)
#include <sys/param.h>
#include <sys/sysmacros.h>
#include <termios.h>
#ifndef I  // As in the GNU dialects.
#define I _Complex_I
#endif

#include <cstdio>
#include <vector>

#include "shared.hpp"
#include "yoke/yoke.hpp"

#ifndef FROM_PRECOMPILED_HEADER
#error "a kernel file must see the target's precompiled headers"
#endif

namespace {

using yoke::Index;

int failures = 0;

void expect(bool holds, const char* what) {
  if (!holds) std::printf("FAILED: %s\n", what);
  failures += holds ? 0 : 1;
}

/// The same chain, with each product rounded.
double unfused_series(double x, double sum) {
  for (int i = 0; i < 256; ++i) {
    const volatile double product = sum * x;
    sum = product + 0.1;
  }
  return sum;
}

constexpr double rate = 0.999;

/// The greatest seed, and the series of it.
struct SeriesOfSeeds {
  struct Value {
    double seed;
    double result;
  };

  Value identity() const { return {}; }
  Value combine(const Value& a, const Value& b) const {
    const double seed = a.seed < b.seed ? b.seed : a.seed;
    return {seed, series(seed, 0)};
  }
};

void shares_a_function(const yoke::ExecutionSpace& exec) {
  yoke::Array<double> results(exec, {4});
  const auto out = results.view();
  const volatile double hidden = rate;
  const double x = hidden;
  yoke::parallel_for(exec, "each", 1, [=](Index) { out(0) = series(x, 0); });
  yoke::parallel_blocks(exec, "blocks", yoke::Grid<1>({1}, {1}),
                        [=](yoke::Block<1>& block) { block.once([&] { out(1) = series(x, 0); }); });
  yoke::fill(exec,
             yoke::parallel_reduce(exec, "reduce", 5000, SeriesOfSeeds{},
                                   [=](Index) { return SeriesOfSeeds::Value{x, 0}; })
                 .result,
             yoke::slice(out, yoke::between(2, 4)));
  std::vector<double> found(4);
  yoke::copy(exec, results, yoke::view(found));
  expect(found == std::vector<double>(4, unfused_series(x, 0)), exec.name().c_str());
}

void shares_functions(const yoke::ExecutionSpace& exec) {
  yoke::Array<double> results(exec, {1000});
  const auto out = results.view();
  yoke::parallel_for(exec, "functions", out.size(),
                     [=](Index i) { out(i) = functions_of(static_cast<double>(i + 1) / 64); });
  Index differing = 0;
  for (Index i = 0; i < out.size(); ++i) {
    differing += out(i) == ordinary_functions(static_cast<double>(i + 1) / 64) ? 0 : 1;
  }
  expect(differing == 0, "yoke::math in an ordinary file");
}

void shares_vectors() {
  const yoke::CpuInfo cpu = yoke::cpu_info();
  const std::vector<std::string> sets = cpu.instruction_sets;
  expect(sets.back() == "portable" && cpu.memory_bytes > 1 << 20, "cpu_info");
  const yoke::GpuList list = yoke::gpu_info();
  expect(list.gpus.empty() != list.why_none.empty(), "gpu_info");

  const yoke::Comparison comparison =
      yoke::compare([](yoke::Trial& trial) { trial.result("threads", trial.exec().threads()); },
                    {.backends = std::vector<std::string>{"serial", "cpu:2"}});
  expect(comparison.backends.size() == 2 && comparison.backends[1].first.found == 2, "compare");
}

}  // namespace

int main() {
  expect(ordinary_series(rate) > 0, "the ordinary file");
  for (const char* name : {"serial", "cpu:2", "sim"}) shares_a_function(yoke::select_space(name));
  shares_functions(yoke::select_space("cpu:2"));
  shares_vectors();
  return failures;
}

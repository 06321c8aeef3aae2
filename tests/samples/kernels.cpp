// The samples of docs/kernels.md and docs/fast-kernels.md.

#include "support/support.hpp"

namespace test {

TEST_CASE("kernels: a stencil") {
  const ExecutionSpace& exec = space();
  const Index n = 3;
  const auto field = upload<double, 2>({0, 1, 0, 2, 0, 4, 0, 9, 0}, {n, n});
  Array<double, 2> next(exec, {n, n});
  // sample: stencil
  const auto u = field.view();  // a kernel captures views, and not arrays
  const auto w = next.view();
  const auto average = YOKE_KERNEL((yoke::Index i, yoke::Index j) {
    w(i, j) = 0.25 * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1));
  });
  yoke::parallel_for(exec, "step", yoke::Range<2>({1, 1}, {n - 1, n - 1}), average);
  // end sample
  CHECK(holds(next, {0, 0, 0, 0, 4, 0, 0, 0, 0}));
}

// sample: functor
struct Clamp {
  yoke::View<double> x;
  double limit;

  YOKE_FUNCTION void operator()(yoke::Index i) const { x(i) = x(i) > limit ? limit : x(i); }
};

void clamp(const yoke::ExecutionSpace& exec, yoke::View<double> x, double limit) {
  yoke::parallel_for(exec, "clamp", x.size(), Clamp{x, limit});
}
// end sample

TEST_CASE("kernels: a functor") {
  auto x = upload<double>({1, 5, 2});
  clamp(space(), x.view(), 3);
  CHECK(holds(x, {1, 3, 2}));
}

TEST_CASE("kernels: reductions") {
  const ExecutionSpace& exec = space();
  const Index n = 3;
  const auto masses = upload<double>({2, 4, 6});
  const auto speeds = upload<double>({1, 3, 2});
  const auto m = masses.view();
  const auto v = speeds.view();
  // sample: reduce
  const auto kinetic = YOKE_KERNEL((yoke::Index i) { return 0.5 * m(i) * v(i) * v(i); });
  const double energy = yoke::parallel_reduce(exec, "energy", n, yoke::Sum<double>{}, kinetic);
  // end sample
  CHECK(energy == 31);

  // sample: several
  const yoke::Several both(yoke::Sum<double>{}, yoke::MaxLocated<double>{});
  const auto terms =
      YOKE_KERNEL((yoke::Index i) { return yoke::Values(m(i), yoke::Located<double>{v(i), i}); });
  const auto [mass, fastest] = yoke::parallel_reduce(exec, "survey", n, both, terms);
  // end sample
  CHECK(mass == 12);
  CHECK(fastest.value == 3);
  CHECK(fastest.index == 1);
}

// sample: own-reducer
struct Mean {
  using Signature = yoke::Reduces<float, double>;  // takes floats, and gives a double
  struct Value {
    double sum;
    yoke::Index count;
  };

  YOKE_FUNCTION static Value identity() { return {0, 0}; }
  YOKE_FUNCTION static Value combine(Value a, Value b) {
    return {a.sum + b.sum, a.count + b.count};
  }
  YOKE_FUNCTION static void take(Value& value, float term) { value = combine(value, {term, 1}); }
  YOKE_FUNCTION static double finish(Value all) { return all.sum / static_cast<double>(all.count); }
};
// end sample

TEST_CASE("kernels: a reducer of your own") {
  const auto values = upload<float>({0x1p24F, 1, 1, 0});  // A sum of floats would lose the ones.
  const auto v = values.view();
  const auto term = YOKE_KERNEL((yoke::Index i) { return v(i); });
  CHECK(yoke::parallel_reduce(space(), "mean", 4, Mean{}, term) == 0x1p22 + 0.5);
}

TEST_CASE("kernels: segments") {
  const ExecutionSpace& exec = space();
  const auto offsets = upload<int>({0, 2, 2, 5});
  const auto masses = upload<double>({1, 2, 3, 4, 5});
  Array<double> totals(exec, {3});
  // sample: segments
  // offsets of {0, 2, 2, 5} and masses of {1, 2, 3, 4, 5} give totals of {3, 0, 12}
  yoke::segmented_reduce(exec, "cells", offsets, yoke::Sum<double>{}, masses, totals);
  // end sample
  CHECK(holds(totals, {3, 0, 12}));

  Array<double> rests(exec, {3});
  const auto m = masses.view();
  const auto total = totals.view();
  // sample: segments-kernel
  const auto rest = YOKE_KERNEL((yoke::Index cell, yoke::Index i) { return total(cell) - m(i); });
  yoke::segmented_reduce(exec, "rest", m.size(), offsets, yoke::Sum<double>{}, rest, rests);
  // end sample
  CHECK(holds(rests, {3, 0, 24}));
}

TEST_CASE("kernels: scans") {
  const ExecutionSpace& exec = space();
  const auto counts = upload<int>({3, 1, 4});
  Array<int> offsets(exec, {3});
  // sample: scan
  // counts of {3, 1, 4} give offsets of {0, 3, 4} and a total of 8
  const int total = yoke::parallel_scan(exec, "offsets", yoke::Scan::exclusive, yoke::Sum<int>{},
                                        counts, offsets);
  // end sample
  CHECK(total == 8);
  CHECK(holds(offsets, {0, 3, 4}));

  const Index n = 4;
  const auto values = upload<double>({-1, 2, -3, 4});
  Array<double> positives(exec, {n});
  const auto v = values.view();
  const auto kept = positives.view();
  // sample: pack
  const auto count = YOKE_KERNEL((yoke::Index i) { return v(i) > 0 ? 1 : 0; });
  const auto store = YOKE_KERNEL((yoke::Index i, int before) {
    if (v(i) > 0) kept(before) = v(i);
  });
  yoke::parallel_scan(exec, "pack", n, yoke::Scan::exclusive, yoke::Sum<int>{}, count, store,
                      yoke::no_total);
  // end sample
  CHECK(holds(positives, {2, 4, 0, 0}));
}

TEST_CASE("kernels: blocks") {
  const ExecutionSpace& exec = space();
  const Index n = 256 + 130;  // In the second block, four items have a mirror image.
  const auto values = upload(std::vector<double>(n, 3));
  Array<double> totals(exec, {2});
  const auto v = values.view();
  const auto sums = totals.view();
  // sample: blocks
  const auto mirror = YOKE_KERNEL((yoke::Block<1>& block) {
    const auto tile = block.scratch<double>(256);
    block.for_each([&](yoke::Item<1> item) {  // phase 1: load the tile
      tile(item.local[0]) = item.global[0] < n ? v(item.global[0]) : 0;
    });
    const double sum = block.reduce(yoke::Sum<double>{}, [&](yoke::Item<1> item) {
      return tile(item.local[0]) * tile(255 - item.local[0]);  // phase 2: read another item's load
    });
    block.once([&] { sums(block.index(0)) = sum; });  // phase 3: one item stores
  });
  const auto grid = yoke::Grid<1>::covering({n}, {256}).with_scratch<double>(256);
  yoke::parallel_blocks(exec, "mirror", grid, mirror);
  // end sample
  CHECK(holds(totals, {256 * 9, 4 * 9}));
}

TEST_CASE("kernels: a block's scan") {
  const auto counts = upload<int>({3, 1, 4, 1, 5, 9});
  Array<int> starts(space(), {6});
  Array<int> totals(space(), {2});
  const auto count = counts.view();
  const auto start = starts.view();
  const auto used = totals.view();
  // sample: block-scan
  const auto place = YOKE_KERNEL((yoke::Block<1>& block) {
    const int total = block.scan(
        yoke::Scan::exclusive, yoke::Sum<int>{},
        [&](yoke::Item<1> item) { return count(item.global[0]); },
        [&](yoke::Item<1> item, int before) { start(item.global[0]) = before; });
    block.once([&] { used(block.index(0)) = total; });
  });
  // end sample
  yoke::parallel_blocks(space(), "place", yoke::Grid<1>::covering({6}, {3}), place);
  CHECK(holds(starts, {0, 3, 4, 0, 1, 6}));
  CHECK(holds(totals, {8, 15}));
}

TEST_CASE("kernels: atomics") {
  const ExecutionSpace& exec = space();
  const Index n = 5;
  const auto cells = upload<int>({2, 0, 2, 2, 0});
  Array<int> counts(exec, {3});
  const auto cell_of = cells.view();
  const auto histogram = counts.view();
  // sample: atomics
  const auto tally = YOKE_KERNEL((yoke::Index i) { yoke::atomic_add(histogram(cell_of(i)), 1); });
  yoke::parallel_for(exec, "histogram", n, tally);
  // end sample
  CHECK(holds(counts, {2, 0, 3}));
}

TEST_CASE("kernels: lanes") {
  const ExecutionSpace& exec = space();
  const Index rows = 2;
  const auto offsets = upload<int>({0, 1, 3}), columns = upload<int>({1, 0, 1});
  const auto entries = upload<double>({2, 3, 4}), input = upload<double>({10, 100});
  Array<double> output(exec, {rows});
  const auto start = offsets.view(), column = columns.view();
  const auto a = entries.view(), x = input.view();
  const auto y = output.view();
  // sample: lanes
  const auto multiply = YOKE_KERNEL((yoke::Block<1>& block) {
    block.with_lanes<8>([&](yoke::Item<1> item, const yoke::Lanes<8>& lanes) {
      const yoke::Index row = item.global[0];
      if (row >= rows) return;
      const int first = start(row);
      const double sum = lanes.reduce(start(row + 1) - first, yoke::Sum<double>{},
                                      [&](int k) { return a(first + k) * x(column(first + k)); });
      lanes.once([&] { y(row) = sum; });
    });
  });
  yoke::parallel_blocks(exec, "rows", yoke::Grid<1>::covering({rows}, {128}), multiply);
  // end sample
  CHECK(holds(output, {200, 430}));
}

TEST_CASE("kernels: a sweep") {
  const ExecutionSpace& exec = space();
  const Index levels = 3, columns = 2;
  auto weights = upload<double, 2>({1, 2, 3, 4, 5, 6}, {levels, columns});
  const auto p = weights.view();
  // sample: sweep
  const auto sweep = YOKE_KERNEL((yoke::Block<1>& block) {
    block.with_lanes(4, [&](int task, const yoke::Lanes<>& lanes) {  // 64 columns a task
      const yoke::Index first = 64 * (4 * block.index(0) + task);
      for (yoke::Index i = 1; i < levels; ++i) {
        lanes.for_each(yoke::min(columns - first, 64),
                       [&](yoke::Index k) { p(i, first + k) += p(i - 1, first + k); });
      }
    });
  });
  yoke::parallel_blocks(exec, "sweep", yoke::Grid<1>({(columns + 255) / 256}, {128}), sweep);
  // end sample
  CHECK(holds(weights, {1, 2, 4, 6, 9, 12}));
}

TEST_CASE("kernels: assertions and regions") {
  const ExecutionSpace& exec = space();
  const Index n = 2;
  const auto densities = upload<double>({4, -1});
  Array<double> volumes(exec, {n});
  const auto density = densities.view();
  const auto volume = volumes.view();
  // sample: assert
  const auto invert = YOKE_KERNEL((yoke::Index i) {
    YOKE_ASSERT(density(i) > 0, "negative density");
    volume(i) = 1 / density(i);
  });
  // end sample
  {
    // sample: region
    const yoke::Region region("hydro");  // until the end of the scope
    yoke::parallel_for(exec, "invert", 1, invert);
    // end sample
  }
  CHECK(holds(volumes, {0.25, 0}));
  CHECK_ERROR("negative density", yoke::parallel_for(exec, "invert", n, invert); exec.fence());
}

TEST_CASE("kernels: comparing backends") {
  // sample: compare
  const std::vector<double> start{1, 5, 2};
  const yoke::Comparison result = yoke::compare([&](yoke::Trial& trial) {
    const auto x = trial.updated("x", yoke::view(start));  // a copy in the backend's memory
    clamp(trial.exec(), x, 3.0);
    trial.result("norm", yoke::norm2(trial.exec(), x));
  });
  const bool same = result.same_bits();
  const std::string table = result.text();
  // end sample
  CHECK(same);
  CHECK(contains(table, "serial"));
  CHECK(result.backends.at(1).compared == 4);
}

}  // namespace test

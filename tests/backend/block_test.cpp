#include <numeric>

#include <thread>

#include "support/reducers.hpp"

namespace test {
namespace {

using yoke::Block;
using yoke::Grid;
using yoke::Item;
using yoke::parallel_blocks;

TEST_CASE("scratch carries a tile from one phase to the next") {
  constexpr Index rows = 70;
  constexpr Index columns = 45;
  std::vector<int> values(rows * columns);
  std::iota(values.begin(), values.end(), 0);
  const auto matrix = upload<int, 2>(values, {rows, columns});
  Array<int, 2> result(space(), {columns, rows});
  const auto from = matrix.view();
  const auto to = result.view();
  const auto grid =
      Grid<2>::covering({rows, columns}, {13, 13}).with_scratch<char>(3).with_scratch<int>(13 * 13);
  parallel_blocks(space(), "transpose", grid, YOKE_KERNEL((Block<2>& block) {
                    const auto odd = block.scratch<char>(3);
                    const auto tile = block.scratch<int>(13, 13);
                    block.for_each([&](Item<2> item) {
                      if (item.global[0] < rows && item.global[1] < columns) {
                        tile(item.local[0], item.local[1]) = from(item.global[0], item.global[1]);
                      }
                    });
                    block.once([&] { odd(0) = odd(1) = odd(2) = 1; });
                    block.for_each([&](Item<2> item) {
                      const Index i = block.index(1) * 13 + item.local[0];
                      const Index j = block.index(0) * 13 + item.local[1];
                      if (i < columns && j < rows) {
                        to(i, j) = tile(item.local[1], item.local[0]) * odd(2);
                      }
                    });
                  }));
  CHECK(holds(result, download(yoke::transposed(matrix))));
}

TEST_CASE("each item of a 3-D grid runs once, knows its place and keeps its own value") {
  for (const yoke::Extents<3>& items : {yoke::Extents<3>{1, 1, 1}, {3, 5, 7}, {128, 2, 4}}) {
    const Grid<3> grid({3, 2, 5}, items);
    Array<Index, 3> cells(space(), {3 * items[0], 2 * items[1], 5 * items[2]});
    const auto cell = cells.view();
    parallel_blocks(space(), "places", grid, YOKE_KERNEL((Block<3>& block) {
                      auto mine = block.per_item<Index>(1);
                      block.for_each(yoke::no_barrier, [&](const Item<3>& item) {
                        const int number =
                            (item.local[0] * block.extent(1) + item.local[1]) * block.extent(2) +
                            item.local[2];
                        mine(item) += (item.global[0] * cell.extent(1) + item.global[1]) *
                                          block.blocks(2) * block.extent(2) +
                                      item.global[2];
                        if (number != item.number || number >= block.size()) mine(item) = -1;
                      });
                      block.for_each([&](const Item<3>& item) {
                        cell(item.global[0], item.global[1], item.global[2]) += mine(item);
                      });
                    }));
    std::vector<Index> expected(cells.size());
    std::iota(expected.begin(), expected.end(), 1);
    CHECK(holds(cells, expected));
  }
}

TEST_CASE("a block reduction has the bits of sum, and every item gets it") {
  for (const Index items : {1, 31, 32, 100, 128, 129, 700, 1024}) {
    INFO(items, " items");
    const auto matrix = upload<double, 2>(Random(items).reals<double>(5 * items), {5, items});
    Array<double, 2> result(space(), {5, items});
    const auto x = matrix.view();
    const auto y = result.view();
    parallel_blocks(space(), "normalise", Grid<1>({5}, {items}), YOKE_KERNEL((Block<1>& block) {
                      const Index row = block.index(0);
                      const double total = block.reduce(
                          yoke::Sum<double>{}, [&](Item<1> item) { return x(row, item.number); });
                      const double most = block.reduce(
                          yoke::Max<double>{}, [&](Item<1> item) { return x(row, item.number); });
                      block.for_each([&](Item<1> item) { y(row, item.number) = total / most; });
                    }));
    for (Index row = 0; row < 5; ++row) {
      const auto values = yoke::slice(matrix, row, yoke::all);
      CHECK(holds(yoke::slice(result, row, yoke::all),
                  std::vector(items, yoke::sum(space(), values) / yoke::maximum(space(), values))));
    }
  }
}

/// Counts `keys` in scratch, and then adds that to the grid's counts.
struct Histogram {
  View<const int> keys;
  View<int> counts;

  YOKE_FUNCTION void operator()(Block<1>& block) const {
    const auto bins = block.scratch<int>(counts.size());
    block.for_each({bins.size()}, [&](int bin) { bins(bin) = 0; });
    block.for_each([&](Item<1> item) {
      if (item.global[0] < keys.size()) yoke::atomic_add(bins(keys(item.global[0])), 1);
    });
    block.for_each({bins.size()}, [&](int bin) { yoke::atomic_add(counts(bin), bins(bin)); });
  }
};

void check_histogram(Index bins) {
  Random random(1);
  std::vector<int> keys(5000);
  std::vector<int> expected(bins);
  for (int& key : keys) ++expected[key = static_cast<int>(random.integer(0, bins - 1))];
  const Array<int> stored = upload(keys);
  Array<int> counts(space(), {bins});
  parallel_blocks(space(), "histogram",
                  Grid<1>::covering({keys.size()}, {500}).with_scratch<int>(bins),
                  Histogram{stored.view(), counts.view()});
  CHECK(holds(counts, expected));
}

TEST_CASE("atomics on scratch, and more scratch than CUDA's default") {
  check_histogram(7);
  check_histogram(15'000);
  if (on_gpu()) {
    CHECK_ERROR("histogram on " + space().name() + ": a block asks for 1 MiB of scratch",
                check_histogram(1 << 18));
  } else {
    check_histogram(1 << 18);
  }
}

struct FillScratch {
  Index count;
  View<int, 0> total;

  YOKE_FUNCTION void operator()(Block<1>& block) const {
    const auto cells = block.scratch<std::uint8_t>(count);
    block.for_each({count}, [&](int i) { cells(i) = 1; });
    const int sum = block.reduce(yoke::Sum<int>{},
                                 [&](Item<1> item) { return cells(count - 1 - item.number); });
    block.once([&] { yoke::atomic_add(total(), sum); });
  }
};

TEST_CASE("threads may launch one kernel with different amounts of scratch") {
  Array<int, 0> total(space(), {});
  std::vector<std::jthread> threads;
  threads.reserve(2);
  for (const Index bytes : {50'000, 60'000}) {
    threads.emplace_back([bytes, to = total.view()] {
      for (int round = 0; round < 20; ++round) {
        parallel_blocks(space(), "cells", Grid<1>({1}, {64}).with_scratch<char>(bytes),
                        FillScratch{bytes, to});
      }
    });
  }
  threads.clear();
  CHECK(holds(total, {2 * 20 * 64}));
  if (on_cuda()) {  // The block reduction needs shared memory too.
    const auto all = static_cast<Index>(yoke::gpu_info().gpus.at(0).shared_bytes_per_block);
    CHECK_ERROR("of scratch, but this GPU allows",
                parallel_blocks(space(), "cells", Grid<1>({1}, {64}).with_scratch<char>(all),
                                FillScratch{all, total.view()}));
  }
}

struct WriteOne {
  View<int> to;

  YOKE_FUNCTION void operator()(Index i) const { to(i) = 1; }
};

TEST_CASE("occupancy falls with a block's scratch, and only a real GPU has one") {
  Array<int> counts(space(), {8});
  const Histogram kernel{{}, counts.view()};
  const WriteOne write{counts.view()};
  const auto plain = yoke::occupancy(space(), yoke::Range<1>(0, 8).with_block({40}), write);
  REQUIRE(plain.has_value() == on_cuda());
  CHECK_FALSE(yoke::occupancy(space(), 0, write));
  if (!on_cuda()) return;
  CHECK(plain->block_threads == 40);
  CHECK(plain->registers > 0);
  CHECK(yoke::occupancy(space(), 1 << 24, write)->fraction == 1);

  const auto shared = yoke::gpu_info().gpus.at(0).shared_bytes_per_multiprocessor;
  const Grid<1> grid({1000}, {64});
  const auto greedy = yoke::occupancy(space(), grid.with_scratch<char>(shared * 2 / 5), kernel);
  CHECK(greedy->resident_blocks == 2);
  CHECK(greedy->fraction * plain->resident_blocks == doctest::Approx(2 * plain->fraction));
  CHECK_ERROR("occupancy on cuda",
              yoke::occupancy(space(), grid.with_scratch<char>(shared), kernel));
  CHECK(holds(counts, std::vector<int>(8)));
}

TEST_CASE("a bad grid is refused with the kernel's label") {
  Array<int> counts(space(), {8});
  const auto launch = [&](const Grid<1>& grid) {
    parallel_blocks(space(), "bins", grid, Histogram{{}, counts.view()});
  };
  CHECK_ERROR("bins: the grid is -1 blocks", launch({{-1}, {32}}));
  CHECK_ERROR("bins: the block is 1025", launch({{1}, {1025}}));
  CHECK_ERROR("bins: the block is 0", launch(Grid<1>::covering({10}, {0})));
  CHECK_ERROR("with_scratch: -1 elements", Grid<1>({1}, {1}).with_scratch<int>(-1));
  CHECK_NOTHROW(launch({{0}, {32}}));
  if (!on_gpu()) {  // There it is an assertion, which breaks the GPU.
    CHECK_ERROR("bins: the kernel asks for scratch of 8 elements of 4 bytes, but 16",
                launch(Grid<1>({4}, {32}).with_scratch<int>(4)));
  }
}

TEST_CASE("a block kernel makes its own reducers, and gives extents of any types") {
  const Index n = 10;
  Array<int, 2> visits(space(), {5, n + 2});
  Array<int> results(space(), {2});
  const auto v = visits.view();
  const auto out = results.view();
  parallel_blocks(space(), "survey", Grid<1>({1}, {64}), YOKE_KERNEL((Block<1>& block) {
                    block.for_each({5U, n + 2}, [&](int i, int j) { v(i, j) += 1; });
                    block.for_each(v.extents(), [&](int i, int j) { v(i, j) += 2; });
                    const auto both = block.reduce(
                        yoke::Several(yoke::Sum<int>{}, yoke::Max<int>{}),
                        [&](Item<1> item) { return yoke::Values(item.number, item.number); });
                    block.once([&] {
                      out(0) = both.get<0>();
                      out(1) = both.get<1>();
                    });
                  }));
  CHECK(holds(visits, std::vector<int>(60, 3)));
  CHECK(holds(results, {2016, 63}));
}

/// A TreeHash that also tells the two sides of a `combine` apart.
struct OrderedHash : TreeHash {
  YOKE_FUNCTION static Value combine(Value a, Value b) { return {scrambled(2 * a.bits + b.bits)}; }
};

TEST_CASE("block.scan and block.reduce take, combine and finish in the documented orders") {
  const OrderedHash ordered{{11}};
  const TreeHash unordered{12};
  for (const int size : {1, 2, 7, 8, 9, 31, 32, 33, 64, 100, 129, 256, 777, 1024}) {
    std::vector<TreeHash::Value> terms;
    std::vector<std::int64_t> prefixes{TreeHash::finish(ordered.identity())};
    for (int i = 0; i < size; ++i) {
      terms.push_back(ordered.identity());
      TreeHash::take(terms.back(), i);
      prefixes.push_back(TreeHash::finish(pairwise(ordered, terms)));
    }
    const std::int64_t reduced =
        documented_hash(unordered, size, EmptyLanes::combined,
                        [](Index i) { return static_cast<std::uint32_t>(i); });
    for (const yoke::Scan kind : {yoke::Scan::inclusive, yoke::Scan::exclusive}) {
      INFO("size ", size, kind == yoke::Scan::exclusive ? ", exclusive" : "");
      Array<std::int64_t, 2> found(space(), {3, size});
      const auto out = found.view();
      parallel_blocks(space(), "hashes", Grid<1>({1}, {size}), YOKE_KERNEL((Block<1>& block) {
                        const auto number = [](Item<1> item) { return item.number; };
                        const std::int64_t total = block.scan(
                            kind, ordered, number, [&](Item<1> item, std::int64_t prefix) {
                              out(0, item.number) = prefix;
                            });
                        const std::int64_t hash = block.reduce(unordered, number);
                        block.for_each([&](Item<1> item) {
                          out(1, item.number) = total;
                          out(2, item.number) = hash;
                        });
                      }));
      const auto first = prefixes.begin() + (kind == yoke::Scan::inclusive ? 1 : 0);
      CHECK(holds(yoke::slice(found, 0, yoke::all), {first, first + size}));
      CHECK(holds(yoke::slice(found, 1, yoke::all), std::vector(size, prefixes.back())));
      CHECK(holds(yoke::slice(found, 2, yoke::all), std::vector(size, reduced)));
    }
  }
}

TEST_CASE("block.scan of rank 3 packs each block's chosen items, twice in a row") {
  constexpr Index blocks = 6;
  for (const yoke::Extents<3>& items : {yoke::Extents<3>{3, 5, 7}, {2, 8, 64}}) {
    const auto size = static_cast<int>(items[0] * items[1] * items[2]);
    Array<int, 2> packed(space(), {blocks, size});
    const auto out = packed.view();
    const auto grid = Grid<3>({1, blocks, 1}, items).with_scratch<int>(size);
    parallel_blocks(
        space(), "pack", grid, YOKE_KERNEL((Block<3>& block) {
          const auto kept = block.scratch<int>(block.size());
          const Index row = block.index(1);
          const auto chosen = [&](Item<3> item) { return item.number % (row + 1) == 0; };
          const int count = block.scan(yoke::Scan::exclusive, yoke::Sum<int>{}, chosen,
                                       [&](Item<3> item, int place) {
                                         if (chosen(item)) kept(place) = item.number;
                                       });
          // Each term reads what another item wrote in the scan before.
          block.scan(
              yoke::Scan::inclusive, yoke::Sum<int>{},
              [&](Item<3> item) { return item.number < count ? kept(count - 1 - item.number) : 0; },
              [&](Item<3> item, int sum) { out(row, item.number) = sum; });
        }));
    std::vector<int> expected;
    for (int step = 1; step <= blocks; ++step) {
      for (int i = 0, sum = 0, term = (size - 1) / step * step; i < size; ++i, term -= step) {
        expected.push_back(sum += std::max(term, 0));
      }
    }
    CHECK(holds(packed, expected));
  }
}

}  // namespace
}  // namespace test

// Arrays that move: to another memory, or to another shape.

#include "support/support.hpp"

namespace test {
namespace {

TEST_CASE("to_host and to_space give copies, with the source's shape, layout and label") {
  std::vector<int> mine{1, 2, 3, 4, 5, 6};
  auto there = yoke::to_space(space(), yoke::view<2, Layout::column_major>(mine, {2, 3}));
  static_assert(std::is_same_v<decltype(there), Array<int, 2, Layout::column_major>>);
  mine[0] = 9;
  CHECK(there.memory_space() == space().memory_space());
  CHECK(holds(there, {1, 3, 5, 2, 4, 6}));

  const auto row = yoke::to_host(space(), yoke::reversed(yoke::slice(there, 1, yoke::all)));
  yoke::fill(space(), 0, there);
  CHECK(row.memory_space() == MemorySpace::host);
  CHECK(std::vector(row.data(), row.data() + row.size()) == std::vector{6, 4, 2});

  const Array<float> named(space(), {2}, "pressure");
  CHECK(yoke::to_host(space(), named).label() == "pressure");
  CHECK_ERROR("to_host", yoke::record(space(), "step", [&] { yoke::to_host(space(), named); }));
}

TEST_CASE_TEMPLATE("resize keeps what both shapes hold, and zeroes the rest", Table, Array<int, 2>,
                   Array<int, 2, Layout::column_major>) {
  const std::vector<int> start{1, 2, 3, 4, 5, 6};
  for (const MemorySpace memory : {MemorySpace::device, MemorySpace::host, MemorySpace::pinned}) {
    Table table(space(), {2, 3}, "table", memory);
    const MemorySpace placed = table.memory_space();
    yoke::copy(space(), yoke::view<2>(start, {2, 3}), table);
    const int* const address = table.data();
    table.resize({2, 3});
    CHECK(table.data() == address);
    table.resize({3, 2});
    CHECK(holds(table, {1, 2, 4, 5, 0, 0}));
    table.resize({1, 4});
    CHECK(holds(table, {1, 2, 0, 0}));
    CHECK_ERROR("negative", table.resize({-1, 4}));
    CHECK(holds(table, {1, 2, 0, 0}));
    table.resize({0, 4});
    table.resize({1, 2});
    CHECK(holds(table, {0, 0}));
    CHECK(table.label() == "table");
    CHECK(table.memory_space() == placed);
  }
}

TEST_CASE("resize refuses an array with no space, and a recording") {
  CHECK_ERROR("resize: the Array has no space", Array<int>().resize({3}));
  Array<int> x(space(), {2});
  CHECK_ERROR("resize", yoke::record(space(), "step", [&] { x.resize({3}); }));
  CHECK(x.size() == 2);
}

}  // namespace
}  // namespace test

#include "support/mirrored.hpp"

namespace test {
namespace {

/// Each element must have the bits of its line's `sum`.
template <class T, int Rank>
void check_sum_along(Random& random, const Geometry<Rank>& geometry, int axis) {
  INFO("extents ", geometry.extents[0], "x", geometry.extents[1], " of rank ", Rank, ", axis ",
       axis);
  auto others = yoke::Extents<Rank - 1>::all(0);
  for (int d = 0; d < Rank - 1; ++d) others[d] = geometry.extents[d < axis ? d : d + 1];
  Mirrored<T, Rank> x(random, geometry);
  Mirrored<T, Rank - 1> out(random, scattered(random, others));
  yoke::sum_along(space(), axis, x.sent(), out.sent());

  const auto terms = x.on_host();
  const auto sums = out.on_host();
  for (Index line = 0; line < sums.size(); ++line) {
    const T* first = terms.data();
    T* sum = sums.data();
    Index rest = line;
    for (int d = 0; d < Rank - 1; rest /= others[d++]) {
      first += rest % others[d] * terms.stride(d < axis ? d : d + 1);
      sum += rest % others[d] * sums.stride(d);
    }
    *sum = yoke::sum(serial(),
                     View<const T, 1, Layout::strided>(first, {terms.extent(axis)},
                                                       {terms.stride(axis)}, MemorySpace::host));
  }
  CHECK(out.difference() == -1);
}

TEST_CASE_TEMPLATE("sum_along gives known answers", T, float, double) {
  const auto x = upload<T, 2>({1, 2, 3, 40, 50, 60}, {2, 3});
  Array<T> columns(space(), {3});
  Array<T> rows(space(), {2});
  Array<T, 0> total(space(), {});
  yoke::sum_along(space(), 0, x, columns);
  yoke::sum_along(space(), 1, x, rows);
  yoke::sum_along(space(), 0, rows, total);
  CHECK(holds(columns, {41, 52, 63}));
  CHECK(holds(rows, {6, 150}));
  CHECK(holds(total, {156}));

  yoke::sum_along(space(), 0, Array<T, 2>(space(), {0, 3}), columns);
  CHECK(holds(columns, {0, 0, 0}));
  yoke::sum_along(space(), 0, upload<T, 2>({-T{0}, nan<T>, inf<T>, -T{0}, 1, 1}, {2, 3}), columns);
  CHECK(holds(columns, {0, nan<T>, inf<T>}));
}

TEST_CASE_TEMPLATE("sum_along has the bits of each line's sum, at every edge of the tree", T, float,
                   double) {
  Random random(sizeof(T));
  for (const Index length :
       {1, 2, 3, 4, 5, 8, 13, 16, 17, 33, 64, 127, 128, 129, 500, 1024, 1025, 2048, 4100, 34'000}) {
    for (const Index lines : {Index{1}, Index{3}, Index{11}, 40'000 / (length + 30) + 1}) {
      check_sum_along<T>(random, dense<2>({lines, length}), 1);
      check_sum_along<T>(random, dense<2>({length, lines}), 0);
    }
  }
  check_sum_along<T>(random, dense<2>({2100, 75}), 0);
}

TEST_CASE_TEMPLATE("sum_along takes any rank, axis and strides", T, float, double) {
  Random random(sizeof(T) + 1);
  for (int round = 0; round < 30; ++round) {
    yoke::Extents<3> box{random.integer(0, 6), random.integer(1, 9),
                         random.pick<Index>({2, 70, 300, 1100})};
    std::swap(box[2], box[static_cast<int>(random.integer(0, 2))]);
    check_sum_along<T>(random, scattered(random, box), round % 3);
  }
  for (int axis = 0; axis < 6; ++axis)
    check_sum_along<T>(random, scattered<6>(random, {2, 3, 4, 2, 5, 3}), axis);
}

TEST_CASE("sum_along refuses bad operands, and leaves its output alone") {
  Array<double, 2> x(space(), {2, 3});
  auto out = upload<double>({7, 8});
  CHECK_ERROR("no axis 2", yoke::sum_along(space(), 2, x, out));
  CHECK_ERROR("no axis -1", yoke::sum_along(space(), -1, x, out));
  CHECK_ERROR("without axis 0", yoke::sum_along(space(), 0, x, out));
  CHECK_ERROR("overlap", yoke::sum_along(space(), 0, x, yoke::slice(x, 0, yoke::all)));
  CHECK(holds(out, {7, 8}));
}

TEST_CASE("sums along a long axis do not depend on the layout" * doctest::test_suite("large")) {
  constexpr Index length = Index{1} << 25;
  Array<float, 2> by_rows(space(), {length, 2});
  Array<float, 2> storage(space(), {2, length});
  const auto by_columns = yoke::transposed(storage);
  Array<float> sums(space(), {2});
  const auto sums_of = [&](const auto& x) {
    yoke::sum_along(space(), 0, x, sums);
    return download(sums);
  };
  yoke::fill(space(), 1.0F, by_rows);
  yoke::copy(space(), by_rows, by_columns);
  CHECK(sums_of(by_rows) == std::vector<float>{33554432, 33554432});
  CHECK(sums_of(by_columns) == std::vector<float>{33554432, 33554432});
  yoke::fill_uniform(space(), 1, by_rows);
  yoke::copy(space(), by_rows, by_columns);
  CHECK(sums_of(by_rows) == sums_of(by_columns));
}

}  // namespace
}  // namespace test

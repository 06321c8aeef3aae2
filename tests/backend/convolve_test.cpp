#include "support/mirrored.hpp"

namespace test {
namespace {

using yoke::Boundary;

template <class T>
using Plane = View<T, 2, Layout::strided>;

template <class T>
T padded(Plane<T> x, Index i, Index j, Boundary boundary) {
  const auto inside = [&](Index at, Index extent) {
    return boundary == Boundary::wrap ? (at % extent + extent) % extent
                                      : std::clamp(at, Index{0}, extent - 1);
  };
  const Index row = inside(i, x.extent(0));
  const Index column = inside(j, x.extent(1));
  return boundary == Boundary::zero && (row != i || column != j) ? 0 : x(row, column);
}

template <class T>
void convolve_by_definition(Plane<T> filter, Plane<T> x, Plane<T> y, Boundary boundary) {
  for (Index cell = 0; cell < y.size(); ++cell) {
    const Index i = cell / y.extent(1);
    const Index j = cell % y.extent(1);
    T sum = 0;
    for (Index a = 0; a < filter.extent(0); ++a) {
      for (Index b = 0; b < filter.extent(1); ++b) {
        sum = std::fma(filter(a, b),
                       padded(x, i + (filter.extent(0) - 1) / 2 - a,
                              j + (filter.extent(1) - 1) / 2 - b, boundary),
                       sum);
      }
    }
    y(i, j) = sum;
  }
}

template <class T>
void check_convolution(Random& random, const yoke::Extents<2>& taps,
                       const yoke::Extents<2>& extents, bool is_dense = false) {
  INFO(taps[0], "x", taps[1], " taps on ", extents[0], "x", extents[1]);
  const auto boundary = random.pick({Boundary::zero, Boundary::nearest, Boundary::wrap});
  Mirrored<T, 2> filter(random, scattered(random, taps));
  Mirrored<T, 2> x(random, scattered(random, extents));
  Mirrored<T, 2> y(random, is_dense ? dense(extents) : scattered(random, extents));
  if (taps[0] == 1 && extents[0] == 1) {
    const auto row = [](Plane<T> plane) { return yoke::slice(plane, 0, yoke::all); };
    yoke::convolve(space(), row(filter.sent()), row(x.sent()), row(y.sent()), boundary);
  } else {
    yoke::convolve(space(), filter.sent(), x.sent(), y.sent(), boundary);
  }
  convolve_by_definition(filter.on_host(), x.on_host(), y.on_host(), boundary);
  CHECK(y.difference() == -1);
}

TEST_CASE_TEMPLATE("convolve follows its definition, for any shape, stride and boundary", T, float,
                   double) {
  Random random(sizeof(T));
  for (int round = 0; round < 15; ++round) {
    check_convolution<T>(random, {1, random.integer(1, 12)}, {1, random.integer(0, 4000)});
    check_convolution<T>(random, {random.integer(1, 6), random.integer(1, 6)},
                         {random.integer(0, 30), random.integer(1, 400)});
  }
  for (const Index side : {3, 5, 9, 18}) check_convolution<T>(random, {side, side}, {80, 290});
  for (const Index columns : {1, 7, 33}) check_convolution<T>(random, {3, 8}, {600, columns});
  for (Index taps = 1; taps < 20; ++taps) check_convolution<T>(random, {2, taps}, {70, 132});
  for (const Index taps : {1, 9, 300}) check_convolution<T>(random, {1, taps}, {1, 9000});
  check_convolution<T>(random, {3, 3}, {1, 2500});
  check_convolution<T>(random, {5, 5}, {2, 1100});
  check_convolution<T>(random, {9, 9}, {2, 1100});
  for (const Index columns : {288, 291}) check_convolution<T>(random, {3, 4}, {75, columns}, true);
  check_convolution<T>(random, {1, 5}, {1, 9001}, true);
  if (on_cuda()) {  // Its tiles are larger from 2^22 outputs on.
    for (const Index columns : {2060, 2061})
      check_convolution<T>(random, {3, 2}, {2049, columns}, true);
    check_convolution<T>(random, {2, 3}, {2100, 2001});
    check_convolution<T>(random, {1, 3}, {1, 4'200'001}, true);
  }
  // Filters that go through scratch in parts, and that are larger than the input.
  check_convolution<T>(random, {1, 3500}, {1, 300});
  check_convolution<T>(random, {45, 3}, {60, 20});
  check_convolution<T>(random, {2, 400}, {7, 50});
}

TEST_CASE("convolve mirrors the filter, and centres it") {
  Array<float> y(space(), {4});
  yoke::convolve(space(), upload<float>({1, 10, 100}), upload<float>({1, 2, 3, 4}), y);
  CHECK(holds(y, {12, 123, 234, 340}));
  yoke::convolve(space(), upload<float>({1, 10}), upload<float>({1, 2, 3, 4}), y, Boundary::wrap);
  CHECK(holds(y, {41, 12, 23, 34}));
}

TEST_CASE("convolve refuses bad operands") {
  const Array<float> filter(space(), {3});
  Array<float> x = upload<float>({1, 2});
  CHECK_ERROR("convolve: filter has 0 elements",
              yoke::convolve(space(), Array<float>(), filter, x));
  CHECK_ERROR("shapes must be equal", yoke::convolve(space(), filter, filter, x));
  CHECK_ERROR("convolve: x and y overlap", yoke::convolve(space(), filter, x, x));
  CHECK(holds(x, {1, 2}));
}

}  // namespace
}  // namespace test

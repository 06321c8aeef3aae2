#include "support/mirrored.hpp"

namespace test {
namespace {

/// Every element-wise operation in turn, each feeding the next so that none can hide.
template <class T>
auto all_operations(T a, T b) {
  return [=](const ExecutionSpace& exec, auto x, auto y, auto z) {
    yoke::add(exec, x, y, z);
    yoke::axpy(exec, a, z, y);
    yoke::multiply(exec, y, z, x);
    yoke::axpby(exec, a, x, b, y);
    yoke::triad(exec, b, x, y, z);
    yoke::scale(exec, a, x);
    yoke::add(exec, z, z, z);
  };
}

template <class T, int Rank>
void check_scattered(Random& random, const yoke::Extents<Rank>& extents) {
  Mirrored<T, Rank> x(random, scattered(random, extents));
  Mirrored<T, Rank> y(random, scattered(random, extents));
  Mirrored<T, Rank> z(random, scattered(random, extents));
  const T a = random.real<T>();
  check_against_reference(all_operations(a, random.real<T>()), x, y, z);
  check_against_reference([=](const ExecutionSpace& exec, auto view) { yoke::fill(exec, a, view); },
                          x);
}

TEST_CASE_TEMPLATE("vector operations give known answers", T, float, double) {
  const auto x = upload<T>({1, 2, 3});
  auto y = upload<T>({10, 20, 30});
  Array<T> z(space(), {3});
  yoke::add(space(), x, y, z);
  CHECK(holds(z, {11, 22, 33}));
  yoke::multiply(space(), x, y, z);
  CHECK(holds(z, {10, 40, 90}));
  yoke::triad(space(), 2, x, y, z);
  CHECK(holds(z, {12, 24, 36}));
  yoke::axpby(space(), 2, x, -1, z);
  CHECK(holds(z, {-10, -20, -30}));
  yoke::scale(space(), 0.5, z);
  CHECK(holds(z, {-5, -10, -15}));
  yoke::fill(space(), -0.0, z);
  CHECK(holds(z, {-T{0}, -T{0}, -T{0}}));
  yoke::axpy(space(), 1, x, yoke::reversed(y));
  CHECK(holds(y, {13, 22, 31}));
}

TEST_CASE_TEMPLATE("axpy rounds once", T, float, double) {
  const T epsilon = std::numeric_limits<T>::epsilon();
  const auto x = upload(std::vector<T>(100, 1 - epsilon));
  auto y = upload(std::vector<T>(100, -1));
  yoke::axpy(space(), 1 + epsilon, x, y);
  CHECK(holds(y, std::vector<T>(100, -epsilon * epsilon)));
}

TEST_CASE_TEMPLATE("axpy is right at every offset and short length", T, float, double) {
  Random random(2);
  for (Index x_offset = 0; x_offset < 8; ++x_offset) {
    for (Index y_offset = 0; y_offset < 8; ++y_offset) {
      for (Index n = 1; n <= 70; ++n) {
        INFO("offsets ", x_offset, " and ", y_offset, ", n = ", n);
        Mirrored<T, 1> x(random, dense<1>({n}, Layout::row_major, x_offset));
        Mirrored<T, 1> y(random, dense<1>({n}, Layout::row_major, y_offset));
        check_against_reference(
            [](const ExecutionSpace& exec, auto u, auto v) { yoke::axpy(exec, 0.3, u, v); }, x, y);
      }
    }
  }
}

TEST_CASE_TEMPLATE("vector operations match serial on any shape and strides", T, float, double) {
  Random random(3);
  for (int round = 0; round < 40; ++round) {
    CAPTURE(round);
    check_scattered<T, 1>(random, {random.integer(0, random.pick<Index>({5, 300, 5000, 120'000}))});
    check_scattered<T, 2>(random, {random.integer(0, 250), random.integer(1, 250)});
    check_scattered<T, 4>(random, {random.integer(1, 5), random.integer(1, 5), random.integer(1, 9),
                                   random.integer(1, 40)});
  }
  check_scattered<T, 6>(random, {2, 3, 2, 3, 2, 5});
}

TEST_CASE_TEMPLATE("dense vectors that share an offset match serial", T, float, double) {
  Random random(4);
  for (Index offset = 0; offset < 4; ++offset) {
    for (const Index n : {2047, 2048, 2049, 2052, 100'001}) {
      const auto geometry = dense<1>({n}, Layout::row_major, offset);
      Mirrored<T, 1> x(random, geometry);
      Mirrored<T, 1> y(random, geometry);
      Mirrored<T, 1> z(random, geometry);
      x.transform([](T value) { return value * std::numeric_limits<T>::min(); });
      check_against_reference(all_operations<T>(0.75, -1.25), x, y, z);
    }
  }
}

TEST_CASE_TEMPLATE("a zero scalar drops its term, except in scale", T, float, double) {
  const std::vector<T> special{nan<T>, inf<T>, 2};
  const auto zero = upload<T, 0>({0}, {});
  const auto run = [&](const auto& no) {
    auto x = upload(special);
    auto y = upload<T>({1, -T{0}, 3});
    yoke::axpy(space(), no, x, y);
    CHECK(holds(y, {1, -T{0}, 3}));
    yoke::axpby(space(), no, x, 2, y);
    CHECK(holds(y, {2, -T{0}, 6}));
    yoke::triad(space(), no, x, y, x);
    CHECK(holds(x, {2, -T{0}, 6}));

    x = upload(special);
    yoke::axpby(space(), 2, y, no, x);
    CHECK(holds(x, {4, -T{0}, 12}));
    x = upload(special);
    yoke::axpby(space(), no, upload(special), no, x);
    CHECK(holds(x, {0, 0, 0}));
    x = upload(special);
    yoke::scale(space(), no, x);
    CHECK(holds(x, {nan<T>, nan<T>, 0}));
  };
  run(0);
  run(zero);
}

TEST_CASE_TEMPLATE("a result that stays on the space feeds the next operation", T, float, double) {
  const auto x = upload<T>({1, 2, 3});
  auto y = upload<T>({1, 1, 1});
  Array<T, 0> product(space(), {});
  yoke::dot(space(), x, y, product);
  yoke::axpby(space(), product, x, product, y);
  CHECK(holds(y, {12, 18, 24}));
  yoke::fill(space(), yoke::slice(x, 1), y);
  CHECK(holds(y, {2, 2, 2}));
}

}  // namespace
}  // namespace test

#include "support/mirrored.hpp"

namespace test {
namespace {

template <class T, int Rank>
void check_reductions(Mirrored<T, Rank>& x, Mirrored<T, Rank>& y) {
  const auto results = [](const ExecutionSpace& exec, auto u, auto v) {
    return std::vector<double>{
        yoke::sum(exec, u),      yoke::dot(exec, u, v),
        yoke::norm1(exec, u),    yoke::norm2(exec, u),
        yoke::norm_max(exec, u), yoke::minimum(exec, u),
        yoke::maximum(exec, u),  static_cast<double>(yoke::argmax_abs(exec, u))};
  };
  const Index differing_reduction = first_difference(
      results(space(), x.sent(), y.sent()), results(reference(), x.on_host(), y.on_host()));
  REQUIRE(differing_reduction == -1);
}

template <class T, int Rank>
void check_scattered_reductions(Random& random, const yoke::Extents<Rank>& extents) {
  Mirrored<T, Rank> x(random, scattered(random, extents));
  Mirrored<T, Rank> y(random, scattered(random, extents));
  check_reductions(x, y);
}

TEST_CASE_TEMPLATE("reductions give known answers, returned or left on the space", T, float,
                   double) {
  const auto x = upload<T>({3, -4, 0, 12});
  CHECK(yoke::sum(space(), x) == 11);
  CHECK(yoke::dot(space(), x, yoke::reversed(x)) == 72);
  CHECK(yoke::norm1(space(), x) == 19);
  CHECK(yoke::norm2(space(), x) == 13);
  CHECK(yoke::norm_max(space(), x) == 12);
  CHECK(yoke::minimum(space(), x) == -4);
  CHECK(yoke::maximum(space(), x) == 12);
  CHECK(yoke::argmax_abs(space(), x) == 3);

  Array<T> results(space(), {7});
  Array<Index, 0> index(space(), {});
  yoke::sum(space(), x, yoke::slice(results, 0));
  yoke::dot(space(), x, x, yoke::slice(results, 1));
  yoke::norm1(space(), x, yoke::slice(results, 2));
  yoke::norm2(space(), x, yoke::slice(results, 3));
  yoke::norm_max(space(), x, yoke::slice(results, 4));
  yoke::minimum(space(), x, yoke::slice(results, 5));
  yoke::maximum(space(), x, yoke::slice(results, 6));
  yoke::argmax_abs(space(), x, index);
  CHECK(holds(results, {11, 169, 19, 13, 12, -4, 12}));
  CHECK(holds(index, {3}));
}

TEST_CASE_TEMPLATE("an empty reduction gives the identity", T, float, double) {
  for (const yoke::Extents<2> extents : {yoke::Extents<2>{0, 0}, {0, 5}, {5, 0}}) {
    const Array<T, 2> x(space(), extents);
    CHECK(same(yoke::sum(space(), x), T{0}));
    CHECK(yoke::dot(space(), x, x) == 0);
    CHECK(yoke::norm2(space(), x) == 0);
    CHECK(yoke::norm_max(space(), x) == 0);
    CHECK(yoke::minimum(space(), x) == inf<T>);
    CHECK(yoke::maximum(space(), x) == -inf<T>);
    CHECK(yoke::argmax_abs(space(), x) == -1);
    auto result = upload<T, 0>({77}, {});
    yoke::norm1(space(), x, result);
    CHECK(holds(result, {0}));
  }
}

TEST_CASE_TEMPLATE("extremes follow the rules for infinities, zeros and ties", T, float, double) {
  CHECK(yoke::minimum(space(), upload<T>({inf<T>, inf<T>})) == inf<T>);
  CHECK(yoke::maximum(space(), upload<T>({-3, -1, -2})) == -1);
  CHECK(yoke::argmax_abs(space(), upload<T>({2, -9, 9, 1})) == 1);
  CHECK(yoke::argmax_abs(space(), upload<T>({1, nan<T>, 5, nan<T>})) == 1);
  CHECK(yoke::argmax_abs(space(), upload<T>({inf<T>, nan<T>})) == 1);
  CHECK(yoke::argmax_abs(space(), Array<T>(space(), {100'000})) == 0);
  for (const Index place : {0, 1, 77, 2999}) {
    std::vector<T> zeros(3000, 0);
    zeros[place] = -T{0};
    CHECK(same(yoke::minimum(space(), upload(zeros)), -T{0}));
    for (T& zero : zeros) zero = -zero;
    CHECK(same(yoke::maximum(space(), upload(zeros)), T{0}));
    CHECK(same(yoke::norm_max(space(), upload(zeros)), T{0}));
  }
}

TEST_CASE_TEMPLATE("one NaN wins wherever it is", T, float, double) {
  for (const Index size : {3, 1'000'000}) {
    for (const Index place : {Index{0}, size / 2, size - 1}) {
      Array<T> x(space(), {size});
      yoke::fill(space(), inf<T>, x);
      yoke::fill(space(), place == 0 ? -nan<T> : nan<T>, yoke::slice(x, place));
      CHECK(std::isnan(yoke::minimum(space(), x)));
      CHECK(std::isnan(yoke::maximum(space(), x)));
      CHECK(std::isnan(yoke::norm1(space(), x)));
      CHECK(std::isnan(yoke::norm2(space(), x)));
      CHECK(std::isnan(yoke::norm_max(space(), x)));
      CHECK(yoke::argmax_abs(space(), x) == place);
    }
  }
}

TEST_CASE_TEMPLATE("norm2 finds the one extreme value among ordinary ones", T, float, double) {
  using Limits = yoke::detail::Norm2Of<T>;
  Random random(31);
  for (const T odd : {Limits::tiny * T{0.984375}, T{0}, std::numeric_limits<T>::max() / 2}) {
    for (int round = 0; round < 20; ++round) {
      std::vector<T> values = random.reals<T>(3 * 1024);
      for (T& value : values) value = Limits::tiny * (1 + std::abs(value) / 64);
      values[random.integer(0, 3 * 1024 - 1)] = -odd;
      const T expected = yoke::norm2(reference(), yoke::view(values.data(), 3 * 1024));
      REQUIRE(same(yoke::norm2(space(), upload(values)), expected));
    }
  }
  const std::vector<T> vanishing(4096, std::numeric_limits<T>::min());
  CHECK(yoke::norm2(space(), upload(vanishing)) == 64 * vanishing[0]);
}

TEST_CASE("norm2 neither overflows nor underflows") {
  const auto near = [](double value, double expected) {
    return std::abs(value / expected - 1) < 2e-7;
  };
  CHECK(near(yoke::norm2(space(), upload<float>({3e20F, 4e20F})), 5e20));
  CHECK(near(yoke::norm2(space(), upload<float>({3e-30F, 4e-30F})), 5e-30));
  CHECK(near(yoke::norm2(space(), upload<double>({3e-310, 4e-310})), 5e-310));
  CHECK(near(yoke::norm2(space(), upload<double>({3e307, 1, 4e307, 1e-300})), 5e307));
  CHECK(yoke::norm2(space(), upload<float>({1, inf<float>})) == inf<float>);
  CHECK(yoke::norm2(space(), upload<float>({0x1p-149F})) == 0x1p-149F);
}

TEST_CASE_TEMPLATE("a dot whose products all underflow is +0", T, float, double) {
  const T tiny = std::numeric_limits<T>::min();
  for (const Index n : {1, 128, 1024, 3000}) {
    CHECK(
        same(yoke::dot(space(), upload(std::vector<T>(n, tiny)), upload(std::vector<T>(n, -tiny))),
             T{0}));
  }
}

TEST_CASE_TEMPLATE("reductions match serial around every edge of the tree", T, float, double) {
  Random random(5);
  for (const Index edge : {2, 16, 128, 1024, 3072, 8192, 7 * 8192, 129 * 8192}) {
    for (Index n = edge - 1; n <= edge + 1; ++n) {
      CAPTURE(n);
      Mirrored<T, 1> x(random, dense<1>({n}));
      Mirrored<T, 1> y(random, dense<1>({n}));
      check_reductions(x, y);
    }
  }
}

TEST_CASE_TEMPLATE("reductions match serial on any shape and strides", T, float, double) {
  Random random(6);
  for (int round = 0; round < 30; ++round) {
    CAPTURE(round);
    check_scattered_reductions<T, 1>(random,
                                     {random.integer(1, random.pick<Index>({200, 5000, 150'000}))});
    check_scattered_reductions<T, 3>(
        random, {random.integer(1, 30), random.integer(1, 50), random.integer(1, 70)});
  }
}

TEST_CASE_TEMPLATE("reductions match serial across the whole range of exponents", T, float,
                   double) {
  using Limits = std::numeric_limits<T>;
  Random random(7);
  for (int round = 0; round < 60; ++round) {
    CAPTURE(round);
    const Index centre = random.integer(Limits::min_exponent - 10, Limits::max_exponent - 20);
    const auto middle =
        random.pick<Index>({centre, Limits::min_exponent / 2, sizeof(T) == 4 ? 40 : 480});
    const auto geometry = dense<1>({random.integer(1, 4000)});
    Mirrored<T, 1> x(random, geometry);
    Mirrored<T, 1> y(random, geometry);
    x.transform([&](T value) {
      return std::ldexp(value, static_cast<int>(middle + random.integer(-3, 3)));
    });
    check_reductions(x, y);
  }
}

TEST_CASE_TEMPLATE("the layout does not change a reduction's bits", T, float, double) {
  const auto rows = upload<T, 2>(Random(8).reals<T>(Index{123} * 457), {123, 457});
  Array<T, 2, Layout::column_major> columns(space(), {123, 457});
  yoke::copy(space(), rows, columns);
  CHECK(same(yoke::sum(space(), rows), yoke::sum(space(), columns)));
  CHECK(yoke::argmax_abs(space(), rows) == yoke::argmax_abs(space(), columns));
}

}  // namespace
}  // namespace test

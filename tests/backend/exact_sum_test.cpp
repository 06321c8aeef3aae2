// oracle/sums_test.cpp holds random sums against MPFR.

#include <algorithm>

#include "support/float_state.hpp"
#include "support/mirrored.hpp"
#include "support/terms.hpp"

namespace test {
namespace {

template <class T>
T reduced_exactly(View<const T> x) {
  return yoke::parallel_reduce(space(), "exact", x.size(), yoke::ExactSum<T>{},
                               YOKE_KERNEL((Index i) { return x(i); }));
}

/// Checks the sum, the reducer and the dot product with ones.
template <class T>
void check_total(const std::vector<T>& terms, T expected) {
  CAPTURE(expected);
  const auto x = upload(terms);
  CHECK(same(yoke::exact_sum(space(), x), expected));
  CHECK(same(reduced_exactly<T>(x.view()), expected));
  CHECK(same(yoke::exact_dot(space(), x, upload(std::vector<T>(terms.size(), 1))), expected));
}

/// In every order, negated too, and both alone and far apart.
template <class T>
void check_any_order(std::vector<T> terms, T expected) {
  std::ranges::sort(terms);
  do {
    for (const T sign : {T{1}, T{-1}}) {
      const std::size_t gap = sign > 0 ? 1 : 9001;
      std::vector<T> spread(terms.size() * gap);
      for (std::size_t i = 0; i < terms.size(); ++i) spread[i * gap] = sign * terms[i];
      check_total(spread, expected == 0 ? 0 : sign * expected);
    }
  } while (std::ranges::next_permutation(terms).found);
}

TEST_CASE("an exact sum rounds once, and overflows only if its total does") {
  constexpr double most = std::numeric_limits<double>::max();
  check_any_order<double>({1e308, 1e308, -1e308}, 1e308);
  check_any_order<double>({1, 0x1p-53}, 1);
  check_any_order<double>({1 + 0x1p-52, 0x1p-53}, 1 + 0x1p-51);
  check_any_order<double>({1, 0x1p-53, 0x1p-200}, 1 + 0x1p-52);
  check_any_order<double>({-2, 0x1p-52}, -2 + 0x1p-52);
  check_any_order<double>({most, 0x1p970}, inf<double>);
  check_any_order<double>({most, 0x1p970, -5e-324}, most);
  check_any_order<double>({most, 5e-324, -most}, 5e-324);
  check_any_order<float>({1, 0x1p-24F, 0x1p-149F}, 1 + 0x1p-23F);
  check_any_order<float>({3e38F, 3e38F, -3e38F}, 3e38F);
}

TEST_CASE_TEMPLATE("an exact sum has IEEE's special values, and its zero is positive", T, float,
                   double) {
  check_any_order<T>({inf<T>, -inf<T>}, nan<T>);
  check_any_order<T>({inf<T>, 1}, inf<T>);
  check_any_order<T>({1, -1}, 0);
  check_total<T>({1, nan<T>, 2}, nan<T>);
  check_total<T>({-T{0}, -T{0}}, 0);
  check_total<T>({}, 0);
  CHECK(same(yoke::exact_dot(space(), upload<T>({0, 1}), upload<T>({inf<T>, 1})), nan<T>));
}

TEST_CASE("an exact sum loses no carry") {
  check_total(std::vector<double>(1 << 22, 2 - 0x1p-52), 8388607.999999999);
}

TEST_CASE("an exact sum counts past 32 bits" * doctest::test_suite("large")) {
  const Index count = (Index{1} << 32) + 1;
  CHECK(yoke::parallel_reduce(space(), "many", count, yoke::ExactSum<double>{},
                              YOKE_KERNEL((Index) { return 2 - 0x1p-52; })) == 8589934593.999998);
  const auto one = upload<double>({2 - 0x1p-52});
  const View<const double, 1, Layout::strided> repeated(one.data(), {count}, {0},
                                                        one.memory_space());
  CHECK(yoke::exact_sum(space(), repeated) == 8589934593.999998);
}

TEST_CASE("an exact dot product rounds no product") {
  const auto dot = [](const std::vector<double>& x, const std::vector<double>& y) {
    return yoke::exact_dot(space(), upload(x), upload(y));
  };
  CHECK(dot({1 + 0x1p-52, -1}, {1 - 0x1p-52, 1}) == -0x1p-104);
  CHECK(dot({1e300, 3, 1e300}, {1e300, 1, -1e300}) == 3);
  CHECK(dot({0x1p-600, 5e-324}, {0x1p-475, 5e-324}) == 5e-324);
}

TEST_CASE_TEMPLATE("exact sums agree between backends on any spread of exponents", T, float,
                   double) {
  Random random(6);
  for (int round = 0; round < 24; ++round) {
    CAPTURE(round);
    const Index count = random.integer(1, round % 3 == 0 ? 150'000 : 4000);
    std::vector<T> terms =
        spread_terms<T>(random, count, random.pick<Index>({0, 30, 50, 100, 150, 190, 240, 3000}));
    const std::vector<T> factors = random.reals<T>(count);
    CHECK(same(yoke::exact_dot(space(), upload(terms), upload(factors)),
               yoke::exact_dot(reference(), yoke::view(terms), yoke::view(factors))));
    check_total(terms, yoke::exact_sum(reference(), yoke::view(terms)));

    // Every bit counts when all but one term cancel.
    for (Index i = 0; i < count; ++i) terms.push_back(-terms[count - 1 - i]);
    terms.push_back(std::numeric_limits<T>::denorm_min());
    check_total(terms, terms.back());
  }
}

TEST_CASE_TEMPLATE("exact sums take any strides, and can be queued", T, float, double) {
  Random random(7);
  for (int round = 0; round < 20; ++round) {
    const yoke::Extents<3> extents{random.integer(0, 9), random.integer(1, 40),
                                   random.integer(1, 70)};
    Mirrored<T, 3> x(random, scattered(random, extents)), y(random, scattered(random, extents));
    Mirrored<T, 1> results(random, dense<1>({2}));
    check_against_reference(
        [](const ExecutionSpace& exec, auto a, auto b, auto out) {
          yoke::exact_sum(exec, a, yoke::slice(out, 0));
          yoke::exact_dot(exec, a, b, yoke::slice(out, 1));
        },
        x, y, results);
  }
  CHECK_ERROR("exact_dot: x has 2 elements and y has 3",
              yoke::exact_dot(space(), upload<T>({1, 2}), upload<T>({1, 2, 3})));
}

TEST_CASE("ExactSum serves ranges of any rank, segments and recordings") {
  const yoke::ExactSum<double> exact;
  const auto term = YOKE_KERNEL((Index i, Index j, Index k) {
    return i == 1 ? 0x1p-60 * static_cast<double>(j + k) : 1e30 * static_cast<double>(i - 1);
  });
  Array<double, 0> total(space(), {});
  const yoke::Recording step = yoke::record(space(), "step", [&] {
    yoke::parallel_reduce(space(), "box", yoke::Range<3>({3, 100, 51}), exact, term, total);
  });
  step.replay();
  step.replay();
  CHECK(holds(total, {0x1p-60 * (51 * 4950 + 100 * 1275)}));

  Array<double> sums(space(), {2});
  yoke::segmented_reduce(space(), "rows", upload<int>({0, 3, 6}), exact,
                         upload<double>({1e100, 1, -1e100, 1, 0x1p-53, 0x1p-200}), sums);
  CHECK(holds(sums, {1, 1 + 0x1p-52}));
}

TEST_CASE("an exact sum ignores the caller's floating-point mode") {
  const auto x = upload<double>({1, 0x1p-60, 5e-324, -1, -0x1p-60});
  double total = 0;
  {
    const FloatScope scope;
    std::fesetround(FE_UPWARD);
    flush_subnormals();
    total = yoke::exact_sum(space(), x);
  }
  CHECK(total == 5e-324);
}

}  // namespace
}  // namespace test

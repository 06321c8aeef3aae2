#include <cfenv>

#include "support/float_state.hpp"
#include "support/support.hpp"

namespace test {
namespace {

TEST_CASE("the caller's rounding mode neither changes the bits nor is changed") {
  const auto x = upload<float, 2>(Random(18).reals<float>(Index{300} * 400), {300, 400});
  const auto results = [&] {
    Array<float, 2> y(space(), x.extents());
    Array<float, 2> c(space(), {20, 300});
    yoke::multiply(space(), x, x, y);
    yoke::matmul(space(), yoke::slice(x, yoke::between(0, 20), yoke::all), yoke::transposed(y), c);
    yoke::gemv(space(), 3, x, yoke::slice(y, 0, yoke::all), 3, yoke::slice(c, 0, yoke::all));
    std::vector<float> values = download(c);
    values.push_back(yoke::norm2(space(), y));

    // Short calls go another way on the CPU.
    const auto corner = yoke::slice(x, yoke::between(0, 20), yoke::between(0, 20));
    Array<float, 2> small(space(), {20, 20});
    Array<float> z(space(), {20});
    yoke::matmul(space(), corner, corner, small);
    yoke::gemv(space(), 3, small, yoke::slice(corner, 0, yoke::all), 0, z);
    yoke::multiply(space(), z, z, z);
    for (const float value : download(z)) values.push_back(value);
    values.push_back(yoke::dot(space(), z, z));
    return values;
  };
  const std::vector<float> expected = results();
  std::fesetround(FE_UPWARD);
  const std::vector<float> found = results();
  volatile float tiny = 1e-20F;
  const volatile float rounded = 1 + tiny;
  std::fesetround(FE_TONEAREST);
  CHECK(first_difference(found, expected) == -1);
  CHECK(rounded > 1);
}

TEST_CASE("a scalar of another type is rounded to nearest in any mode") {
  constexpr Index odd = (Index{1} << 24) + 1;
  for (const int mode : {FE_DOWNWARD, FE_UPWARD}) {
    auto x = upload<float, 2>(std::vector<float>(8, 1), {8, 1});
    Array<yoke::Float16> half(space(), {1});
    const auto one = upload<float, 2>({1}, {1, 1});
    const auto row = [&](Index i) { return yoke::slice(x, i, yoke::all); };
    {
      const FloatScope scope;
      std::fesetround(mode);
      yoke::scale(space(), unknown(0.1), row(0));
      yoke::fill(space(), unknown(0.7), row(1));
      yoke::fill(space(), unknown(0.1L), row(2));
      yoke::fill(space(), unknown(odd), row(3));
      yoke::fill(space(), unknown(-odd), row(4));
      yoke::axpby(space(), 0, row(0), unknown(0.7), row(5));
      yoke::gemv(space(), unknown(0.1), one, yoke::slice(one, 0, yoke::all), 0, row(6));
      yoke::gemm(space(), unknown(0.7), one, one, 0,
                 yoke::slice(x, yoke::between(7, 8), yoke::all));
      yoke::fill(space(), unknown(1 + 0x1p-11 + 0x1p-40), half);  // A float rounds it to a tie.
    }
    CHECK(holds(x, {0.1F, 0.7F, 0.1F, 0x1p24F, -0x1p24F, 0.7F, 0.1F, 0.7F}));
    CHECK(holds(half, {yoke::Float16(1)}));
  }
}

TEST_CASE("a subnormal scalar counts when the caller flushes subnormals") {
  auto floats = upload<float>({0x1p100F});
  auto doubles = upload<double>({1});
  {
    const FloatScope scope;
    flush_subnormals();
    yoke::scale(space(), unknown(0x1p-140), floats);
    yoke::scale(space(), unknown(0x1p-140F), doubles);
  }
  CHECK(holds(floats, {0x1p-40F}));
  CHECK(holds(doubles, {0x1p-140}));
}

TEST_CASE_TEMPLATE("no operation changes the caller's flags", T, float, double) {
  for (const Index n : {1, 3, 19, 70, 300}) {
    CAPTURE(n);
    // An infinity times the zeros of a padded vector is invalid.
    const auto a = upload<T, 2>(std::vector<T>(n * n, inf<T>), {n, n});
    Array<T, 2> c(space(), {n, n});
    const auto x = yoke::slice(a, 0, yoke::all);
    const auto y = yoke::slice(c, 0, yoke::all);
    const FloatScope scope;
    std::feclearexcept(FE_ALL_EXCEPT);
    std::feraiseexcept(FE_DIVBYZERO);
    yoke::axpy(space(), inf<T>, x, y);
    yoke::gemv(space(), inf<T>, a, x, 0, y);
    yoke::gemv(space(), inf<T>, yoke::transposed(a), x, 0, y);
    yoke::matmul(space(), a, a, c);
    yoke::norm2(space(), x);
    CHECK(std::fetestexcept(FE_ALL_EXCEPT) == FE_DIVBYZERO);
  }
}

}  // namespace
}  // namespace test

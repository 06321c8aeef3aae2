#include <cfenv>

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

}  // namespace
}  // namespace test

// Sizes past 32 bits. They need up to 9 GB, and run only under the ctest label `large`.

#include "support/support.hpp"

namespace test {
namespace {

TEST_SUITE("large") {
  TEST_CASE("sums count past 2^32") {
    const auto one = upload<double>({1});
    for (const Index n : {(Index{1} << 31) - 1, Index{1} << 31, (Index{1} << 32) + 5}) {
      const View<const double, 1, Layout::strided> ones(one.data(), {n}, {0}, one.memory_space());
      CHECK(yoke::sum(space(), ones) == static_cast<double>(n));
    }
  }

  TEST_CASE("vector operations reach past 2^31 elements") {
    constexpr Index n = (Index{1} << 31) + 1029;
    Array<float> x(space(), {n});
    yoke::fill(space(), 1, x);
    yoke::fill(space(), -3, yoke::slice(x, n - 2));
    yoke::axpy(space(), 2, x, x);
    CHECK(yoke::argmax_abs(space(), x) == n - 2);
    CHECK(yoke::maximum(space(), x) == 3);
    CHECK(holds(yoke::slice(x, yoke::between(n - 3, n)), {3, -9, 3}));
  }

  TEST_CASE("a long sum matches serial") {
    const std::vector<float> values = Random(19).reals<float>(5 * (Index{1} << 27) + 77'777);
    CHECK(same(yoke::sum(space(), upload(values)), yoke::sum(reference(), yoke::view(values))));
  }

  TEST_CASE("narrow subscripts reach past 2^32 bytes") {
    constexpr std::uint32_t last = 65536;
    Array<std::uint8_t, 2> bytes(space(), {last + 1, last + 1});
    CHECK(&bytes.view()(last, last) == bytes.data() + bytes.size() - 1);
    yoke::fill(space(), 7, yoke::slice(bytes, last, last));
    std::vector<std::uint8_t> expected(last + 1, 0);
    expected.back() = 7;
    CHECK(holds(yoke::slice(bytes, yoke::all, last), expected));
  }

}  // TEST_SUITE

}  // namespace
}  // namespace test

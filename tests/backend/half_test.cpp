#include "support/half_products.hpp"

namespace test {
namespace {

using yoke::BFloat16;
using yoke::Float16;

template <class In, class Out>
void check_random_products(Random& random) {
  for (int round = 0; round < 24; ++round) {
    const auto side = [&] {
      const Index any = random.integer(round % 10 == 0 ? 0 : 1, random.pick<Index>({9, 80}));
      return round % 2 == 0 ? any : 8 * (any / 8 + 1);
    };
    const Index m = side();
    const Index n = round == 5 ? 8 : side();
    const Index k = round == 5 ? 1400 : side();
    INFO("round ", round, ": ", m, "x", n, "x", k);
    const auto a = scattered<2>(random, {m, k});
    const auto b = scattered<2>(random, {k, n});
    const auto c = scattered<2>(random, {m, n});
    check_half_product<In, Out>(random, reference(), a, b, c, round % 6 == 2 ? 0 : 0.7F,
                                random.coin() ? 0 : -1.3F);
  }
}

TEST_CASE_TEMPLATE("gemm on 16-bit numbers, for any strides", In, Float16, BFloat16) {
  Random random(1);
  check_random_products<In, In>(random);
  check_random_products<In, float>(random);
}

TEST_CASE_TEMPLATE("gemm sums 16-bit numbers in float", In, Float16, BFloat16) {
  Array<In, 2> ones(space(), {8, 70'000});
  Array<float, 2> c(space(), {8, 8});
  yoke::fill(space(), 1, ones);
  yoke::matmul(space(), ones, yoke::transposed(ones), c);
  CHECK(holds(c, std::vector<float>(64, 70'000)));
}

TEST_CASE("a small gemm is exact even with Math::fast") {
  Random random(2);
  Mirrored<float, 2> a(random, dense<2>({30, 600}));
  Mirrored<float, 2> c(random, dense<2>({30, 30}));
  const auto sent = a.sent();
  yoke::matmul(space(), sent, yoke::transposed(sent), c.sent(), yoke::Math::fast);
  yoke::matmul(reference(), a.on_host(), yoke::transposed(a.on_host()), c.on_host());
  CHECK(c.difference() == -1);
}

}  // namespace
}  // namespace test

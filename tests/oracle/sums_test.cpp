// Exact sums against MPFR, with enough bits that it never rounds.

#include "mpfr.hpp"
#include "support/terms.hpp"

namespace test {
namespace {

template <class T>
T true_dot(const std::vector<T>& x, const std::vector<T>& y) {
  BigFloat total(0, 4400);
  for (std::size_t i = 0; i < x.size(); ++i) {
    BigFloat product(x[i]);
    mpfr_mul_d(product.get(), product.get(), y[i], MPFR_RNDN);
    mpfr_add(total.get(), total.get(), product.get(), MPFR_RNDN);
  }
  return total.nearest<T>();
}

TEST_CASE_TEMPLATE("exact sums and dot products are the true ones, rounded once", T, float,
                   double) {
  Random random(5);
  for (int round = 0; round < 150; ++round) {
    CAPTURE(round);
    const auto count = random.pick<Index>({1, 2, 3, 50, 1500, 20'000});
    const auto span = [&] { return random.pick<Index>({0, 20, 50, 100, 130, 170, 230, 3000}); };
    const std::vector<T> x = spread_terms<T>(random, count, span());
    const std::vector<T> y =
        random.coin() ? random.reals<T>(count) : spread_terms<T>(random, count, span());
    CHECK(same(yoke::exact_sum(space(), upload(x)), true_dot(x, std::vector<T>(count, 1))));
    CHECK(same(yoke::exact_dot(space(), upload(x), upload(y)), true_dot(x, y)));
  }
}

}  // namespace
}  // namespace test

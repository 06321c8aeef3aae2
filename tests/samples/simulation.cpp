// The samples of docs/functions.md and docs/particles.md.

#include "support/support.hpp"

namespace test {

TEST_CASE("functions: a rate, and noise") {
  const ExecutionSpace& exec = space();
  const Index n = 1;
  auto temperatures = upload<double>({4}), rates = upload<double>({0});
  const auto t = temperatures.view(), rate = rates.view();
  const double e = 8;
  // sample: math
  yoke::parallel_for(exec, "rates", n, YOKE_KERNEL((yoke::Index i) {
                       rate(i) = yoke::math::exp(-e / t(i)) * yoke::math::pow(t(i), 1.5);
                     }));
  // end sample
  CHECK(download(rates)[0] == doctest::Approx(8 * std::exp(-2)));

  const auto v = t;
  const std::uint64_t seed = 1;
  const std::uint32_t step = 2;
  // sample: random
  yoke::parallel_for(exec, "kick", n, YOKE_KERNEL((yoke::Index i) {
                       yoke::Random random(seed, i, step);
                       v(i) += 0.1 * random.normal<double>();
                     }));
  // end sample
  CHECK(holds(v, {4 + 0.1 * yoke::Random(1, 0, 2).normal<double>()}));
}

TEST_CASE("particles: sums") {
  const ExecutionSpace& exec = space();
  const Index n = 3, cells = 2;
  const auto x = upload<double>({1e100, 1, -1e100});
  const auto v = x.view();
  // sample: exact-sum
  const double mass = yoke::exact_sum(exec, x);  // {1e100, 1, -1e100} gives 1
  const double half = yoke::parallel_reduce(exec, "half", n, yoke::ExactSum<double>{},
                                            YOKE_KERNEL((yoke::Index i) { return v(i) / 2; }));
  // end sample
  CHECK(mass + half == 1.5);

  const auto places = upload<int>({1, 0, 1});
  const auto charges = upload<double>({0.5, -2, 1});
  const auto cell_of = places.view();
  const auto q = charges.view();
  Array<double> rho(exec, {cells});
  // sample: scatter-sum
  yoke::ScatterSum<double> charge(exec, {cells}, 2.0, "charge");  // no term exceeds 2.0
  const auto into = charge.view();
  yoke::parallel_for(exec, "deposit", n,
                     YOKE_KERNEL((yoke::Index i) { into(cell_of(i)) += q(i); }));
  charge.collect(rho);  // sets rho to the sums, and starts again from zero
  // end sample
  CHECK(holds(rho, {-2, 1.5}));
}

TEST_CASE("particles: cell lists") {
  const ExecutionSpace& exec = space();
  const Index n = 3, cells = 2;
  const auto cell_of = upload<int>({1, 0, 1});
  const auto x = upload<double>({0.5, -2, 1});
  Array<double> sorted(exec, {n});
  const auto v = sorted.view();
  // sample: cell-lists
  yoke::Array<int> starts(exec, {cells + 1}), order(exec, {n});
  yoke::bin(exec, cell_of, starts, order);  // {1, 0, 1} gives {0, 1, 3} and {1, 0, 2}
  yoke::gather(exec, order, x, sorted);
  const yoke::Index kept =
      yoke::compact(exec, "alive", n, YOKE_KERNEL((yoke::Index i) { return v(i) > 0; }), order);
  // end sample
  CHECK(holds(starts, {0, 1, 3}));
  CHECK(holds(sorted, {-2, 0.5, 1}));
  CHECK(holds(yoke::slice(order, yoke::between(0, kept)), {1, 2}));
}

}  // namespace test

#include <algorithm>
#include <numbers>
#include <set>

#include "support/mirrored.hpp"

namespace test {
namespace {

using Words = std::vector<std::uint32_t>;

Words first_words(std::uint64_t seed, std::uint64_t id, std::uint32_t step, Index count = 4) {
  Array<std::uint32_t> words(space(), {count});
  const auto to = words.view();
  yoke::parallel_for(space(), "words", 1, YOKE_KERNEL((Index) {
                       yoke::Random random(seed, id, step);
                       for (Index i = 0; i < count; ++i) to(i) = random.bits();
                     }));
  return download(words);
}

Words block_of(yoke::detail::PhiloxWords counter, std::uint32_t low_key, std::uint32_t high_key) {
  const auto [a, b, c, d] = yoke::detail::philox(counter, low_key, high_key);
  return {a, b, c, d};
}

TEST_CASE("Philox gives the published vectors") {
  constexpr std::uint32_t ones = 0xffffffff;
  CHECK(first_words(0, 0, 0) == Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  CHECK(first_words(0, 0, 1) == Words{0x6ad0c5ec, 0xea236249, 0x73a459f5, 0x074944b3});
  CHECK(block_of({ones, ones, ones, ones}, ones, ones) ==
        Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
  CHECK(block_of({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0xa4093822, 0x299f31d0) ==
        Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
}

TEST_CASE("the counter is the block, the step and all 64 bits of the id") {
  Words expected;
  for (std::uint32_t block = 0; block < 3; ++block) {
    for (const std::uint32_t word : block_of({block, 5, 4, 3}, 2, 1)) expected.push_back(word);
  }
  CHECK(first_words(0x1'0000'0002, 0x3'0000'0004, 5, 12) == expected);
}

TEST_CASE("streams do not overlap") {
  Array<std::uint64_t, 3> draws(space(), {10, 1000, 4});
  const auto to = draws.view();
  yoke::parallel_for(space(), "draw", yoke::Range<2>({10, 1000}),
                     YOKE_KERNEL((Index step, Index id) {
                       yoke::Random random(1, id, static_cast<std::uint32_t>(step));
                       for (int k = 0; k < 4; ++k) to(step, id, k) = random.below(UINT64_MAX);
                     }));
  const auto all = download(draws);
  CHECK(std::set(all.begin(), all.end()).size() == 40'000);
}

TEST_CASE_TEMPLATE("extreme words give a uniform number below 1 and finite normal ones", T, float,
                   double) {
  using Bits = yoke::detail::Bits<T>;
  using yoke::detail::math::Function;
  CHECK(yoke::detail::unit_fraction<T>(~Bits{0}) == 1 - std::numeric_limits<T>::epsilon() / 2);
  CHECK(same(yoke::detail::unit_fraction<T>(0), T{0}));
  for (const Bits radius : {Bits{0}, ~Bits{0}}) {
    for (const Bits turn : {Bits{0}, ~Bits{0}}) {
      yoke::detail::NormalPair<T> pair{radius, turn};
      const T length = std::hypot(pair.template number<Function::first_normal>(),
                                  pair.template number<Function::second_normal>());
      CHECK((radius == 0 ? length > 6 && length < 10 : length < T{0x1p-10}));
    }
  }
}

TEST_CASE("below has no bias where a remainder would have") {
  constexpr Index draws = 30'000;
  for (const std::uint64_t third :
       {std::uint64_t{1}, std::uint64_t{1} << 30, std::uint64_t{1} << 62}) {
    const auto count = [=](std::uint64_t divisor, std::uint64_t modulus) {
      return yoke::parallel_reduce(
          space(), "below", draws, yoke::Sum<Index>{}, YOKE_KERNEL((Index id) {
            const std::uint64_t draw = yoke::Random(3, id).below(3 * third);
            return draw >= 3 * third ? draws : Index{draw / divisor % modulus == 0};
          }));
    };
    // A remainder would favour the first third, and a product alone the multiples of 3.
    CHECK(std::abs(count(third, 3) - draws / 3) < 400);
    CHECK(std::abs(count(1, 3) - draws / 3) < 400);
  }
  yoke::Random random(1, 2);
  CHECK(random.below(0) + random.below(-5) + random.below(1) == 0);
  CHECK(yoke::Random(1, 2).below(Index{1} << 32) == yoke::Random(1, 2).bits());
}

/// Kolmogorov and Smirnov's statistic, which is above 2 once in 1,500 samples.
template <class T, class Distribution>
double distance(std::vector<T> sample, const Distribution& below) {
  std::ranges::sort(sample);
  const auto n = static_cast<double>(sample.size());
  double worst = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    worst = std::max(worst, std::abs(below(sample[i]) - static_cast<double>(i) / n));
  }
  return worst * std::sqrt(n);
}

TEST_CASE_TEMPLATE("the fills have their distributions", T, float, double) {
  constexpr Index n = 100'000;
  Array<T> x(space(), {n});
  yoke::fill_uniform(space(), 8, x);
  CHECK(distance(download(x), [](double u) { return u; }) < 2);
  yoke::fill_normal(space(), 8, x);
  CHECK(distance(download(x), [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }) <
        2);
  CHECK(std::abs(yoke::exact_dot(space(), yoke::slice(x, yoke::between(1, n)),
                                 yoke::slice(x, yoke::between(0, n - 1)))) < 4 * std::sqrt(n));
}

TEST_CASE_TEMPLATE("a fill has Random's draws in the order of the subscripts, whatever the strides",
                   T, float, double) {
  Random random(9);
  for (int round = 0; round < 24; ++round) {
    const bool normal = round % 2 == 0;
    const yoke::Extents<2> extents{random.integer(0, 30), random.integer(1, 150)};
    Mirrored<T, 2> x(random, scattered(random, extents));
    const auto there = x.sent();
    normal ? yoke::fill_normal(space(), round, there) : yoke::fill_uniform(space(), round, there);
    const auto expected = x.on_host();
    constexpr Index per_id = 16 / sizeof(T);
    yoke::Random draws(round, 0);
    for (Index i = 0; i < expected.size(); ++i) {
      if (i % per_id == 0) draws = yoke::Random(round, i / per_id);
      expected(i / extents[1], i % extents[1]) = normal ? draws.normal<T>() : draws.uniform<T>();
    }
    CHECK(x.difference() == -1);
  }
}

}  // namespace
}  // namespace test

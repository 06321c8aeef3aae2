// What decides a GPU's GEMM kernel on the host: the check of its rounding, and the model of its
// time.

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cfenv>
#include <cmath>

#include "gemm/cost.hpp"
#include "gemm/rounding.hpp"

namespace test {
namespace {

namespace cuda = yoke::detail::cuda;

using Factors = std::array<double, cuda::RoundingTrial::depth>;

/// Whether tensor cores that give `add(a, b, c)` for each element would be used.
template <class Add>
bool is_accepted(const Add& add) {
  const std::vector<cuda::RoundingTrial> before = cuda::hard_trials();
  std::vector<cuda::RoundingTrial> after = before;
  for (auto& [a, b, c] : after) {
    for (int i = 0; i < cuda::RoundingTrial::rows; ++i) {
      for (int j = 0; j < cuda::RoundingTrial::columns; ++j) {
        c[i][j] = add(std::to_array(a[i]), Factors{b[0][j], b[1][j], b[2][j], b[3][j]}, c[i][j]);
      }
    }
  }
  return cuda::rounds_as_chain(before, after);
}

template <class Step>
bool is_accepted_in_order(const Step& step, std::array<int, 4> order = {0, 1, 2, 3}) {
  return is_accepted([&](Factors a, Factors b, double c) {
    for (const int k : order) c = step(a.at(k), b.at(k), c);
    return c;
  });
}

double fused(double a, double b, double c) { return std::fma(a, b, c); }

double flushed(double x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0, x) : x; }

TEST_CASE("tensor cores must add in ascending k") {
  std::array order{0, 1, 2, 3};
  CHECK(is_accepted_in_order(fused, order));
  while (std::ranges::next_permutation(order).found)
    CHECK_FALSE(is_accepted_in_order(fused, order));
  CHECK_FALSE(is_accepted([](Factors a, Factors b, double c) {
    return fused(a[1], b[1], fused(a[0], b[0], c)) + fused(a[3], b[3], a[2] * b[2]);
  }));
}

TEST_CASE("tensor cores must round once at each step, to the nearest") {
  CHECK_FALSE(is_accepted_in_order([](double a, double b, double c) { return a * b + c; }));
  CHECK_FALSE(is_accepted([](Factors a, Factors b, long double c) {
    for (std::size_t k = 0; k < a.size(); ++k)
      c = std::fma(static_cast<long double>(a.at(k)), b.at(k), c);
    return static_cast<double>(c);
  }));
  CHECK_FALSE(is_accepted_in_order([](double a, double b, double c) {
    const volatile double late = a;  // Keeps the arithmetic between the two calls.
    std::fesetround(FE_TOWARDZERO);
    const volatile double sum = fused(late, b, c);
    std::fesetround(FE_TONEAREST);
    return sum;
  }));
}

TEST_CASE("tensor cores must keep subnormal numbers, signed zeros and infinities") {
  CHECK_FALSE(
      is_accepted_in_order([](double a, double b, double c) { return fused(flushed(a), b, c); }));
  CHECK_FALSE(
      is_accepted_in_order([](double a, double b, double c) { return fused(a, flushed(b), c); }));
  CHECK_FALSE(
      is_accepted_in_order([](double a, double b, double c) { return flushed(fused(a, b, c)); }));
  CHECK_FALSE(
      is_accepted_in_order([](double a, double b, double c) { return fused(a, b, c) + 0.0; }));
  CHECK_FALSE(is_accepted_in_order([](double a, double b, double c) {
    return a == 0 || b == 0 ? c + std::copysign(0.0, a) * std::copysign(0.0, b) : fused(a, b, c);
  }));
}

constexpr yoke::Index kib = 1024;
constexpr cuda::GemmLimits a100{108, 163 * kib, 164 * kib, true};
constexpr cuda::GemmLimits geforce{128, 99 * kib, 100 * kib, false};

cuda::TileKind square_tile(int side, yoke::Index shared_bytes, double gigaflops) {
  return {side, side, 32, 2, shared_bytes, {gigaflops, 0.2, 50}};
}

cuda::Workload cube(yoke::Index side) { return {side, side, side, side, 1, 0, false}; }

TEST_CASE("shared memory limits a tile's resident blocks") {
  CHECK(cuda::resident_blocks(square_tile(128, 144 * kib, 1), a100) == 1);
  CHECK(cuda::resident_blocks(square_tile(128, 48 * kib, 1), a100) == 2);
  CHECK(cuda::resident_blocks(square_tile(128, 49 * kib, 1), geforce) == 2);
  CHECK(cuda::resident_blocks(square_tile(128, 50 * kib, 1), geforce) == 1);
  CHECK(std::isinf(cuda::whole_microseconds(square_tile(128, 100 * kib, 1), cube(4096), geforce)));
}

TEST_CASE("a large tile wins only where it fills the multiprocessors") {
  const auto gain = [](yoke::Index side, const cuda::GemmLimits& limits) {
    return cuda::whole_microseconds(square_tile(64, kib, 300), cube(side), limits) /
           cuda::whole_microseconds(square_tile(128, kib, 450), cube(side), limits);
  };
  CHECK(gain(4096, a100) > 1);
  CHECK(gain(512, a100) < 1);
  CHECK(gain(1408, geforce) > 1);  // 121 large tiles.
  CHECK(gain(1408, a100) < 1);
}

}  // namespace
}  // namespace test

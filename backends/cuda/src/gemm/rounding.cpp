#include "gemm/rounding.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <random>

namespace yoke::detail::cuda {
namespace {

/// Numbers of either sign.
struct Spread {
  int least_exponent;
  int most_exponent;
  int fraction_bits = 52;
};

struct TrialKind {
  Spread a;
  Spread b;
  Spread c;
  bool cancels = false;  ///< Whether c is minus the first product, rounded.
};

constexpr TrialKind trial_kinds[] = {
    {{-1, 1}, {-1, 1}, {-1, 1}},                   // Each step rounds.
    {{-40, 40}, {-40, 40}, {-40, 40}},             // Terms lie far below the sum's last bit.
    {{-27, -26, 0}, {-27, -26, 0}, {0, 0}},        // Ties.
    {{-30, 0}, {-30, 0}, {0, 0}, true},            // A product's low half shows.
    {{-535, -510}, {-535, -510}, {-1070, -1020}},  // Subnormal sums.
    {{-1070, -1020}, {1000, 1020}, {-40, 0}},      // Subnormal factors,
    {{1000, 1020}, {-1070, -1020}, {-40, 0}},      // on either side.
    {{-1150, -1000},
     {-1150, -1000},
     {-2000, -2000}},                         // Zeros of both signs, and underflow to them.
    {{509, 512}, {509, 512}, {1021, 1023}},   // Overflow on the way.
    {{1015, 1024}, {-1090, -1050}, {-9, 9}},  // Infinite factors, also beside zeros.
};

double draw(std::mt19937_64& random, Spread spread) {
  const std::uint64_t bits = random();
  const auto fraction = static_cast<double>(bits >> 12 >> (52 - spread.fraction_bits));
  const auto above = random() % (spread.most_exponent - spread.least_exponent + 1);
  const double size = std::ldexp(1 + std::ldexp(fraction, -spread.fraction_bits),
                                 spread.least_exponent + static_cast<int>(above));
  return bits % 2 == 0 ? size : -size;
}

RoundingTrial draw(std::mt19937_64& random, const TrialKind& kind) {
  RoundingTrial trial{};
  for (auto& row : trial.a) std::ranges::generate(row, [&] { return draw(random, kind.a); });
  for (auto& row : trial.b) std::ranges::generate(row, [&] { return draw(random, kind.b); });
  for (int i = 0; i < RoundingTrial::rows; ++i) {
    for (int j = 0; j < RoundingTrial::columns; ++j) {
      trial.c[i][j] = kind.cancels ? -trial.a[i][0] * trial.b[0][j] : draw(random, kind.c);
    }
  }
  return trial;
}

bool follows_chain(const RoundingTrial& before, const RoundingTrial& after) {
  for (int i = 0; i < RoundingTrial::rows; ++i) {
    for (int j = 0; j < RoundingTrial::columns; ++j) {
      double sum = before.c[i][j];
      for (int k = 0; k < RoundingTrial::depth; ++k) {
        sum = std::fma(before.a[i][k], before.b[k][j], sum);
      }
      const double found = after.c[i][j];
      const bool same = std::bit_cast<std::uint64_t>(sum) == std::bit_cast<std::uint64_t>(found);
      if (!same && !(std::isnan(sum) && std::isnan(found))) return false;
    }
  }
  return true;
}

}  // namespace

std::vector<RoundingTrial> hard_trials() {
  constexpr int trials_of_a_kind = 4;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): every run must reach the same verdict.
  std::mt19937_64 random(1);
  std::vector<RoundingTrial> trials;
  for (const TrialKind& kind : trial_kinds) {
    for (int i = 0; i < trials_of_a_kind; ++i) trials.push_back(draw(random, kind));
  }
  return trials;
}

bool rounds_as_chain(std::span<const RoundingTrial> before, std::span<const RoundingTrial> after) {
  return std::ranges::equal(before, after, follows_chain);
}

}  // namespace yoke::detail::cuda

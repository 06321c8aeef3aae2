#pragma once

// Whether FP64 tensor cores round as GEMM's definition does: one fused multiply-add for each k, in
// ascending order. PTX leaves the order open, so each GPU is asked.

#include <span>
#include <vector>

namespace yoke::detail::cuda {

/// c += a·b, in the shape of one instruction.
struct RoundingTrial {
  static constexpr int rows = 16;
  static constexpr int columns = 8;
  static constexpr int depth = 4;

  double a[rows][depth];
  double b[depth][columns];
  double c[rows][columns];
};

/// Products on which other orders, widths and rules of rounding give other bits.
std::vector<RoundingTrial> hard_trials();

/// Whether each c of `after` is what the chain makes of `before`. All NaNs count as one.
bool rounds_as_chain(std::span<const RoundingTrial> before, std::span<const RoundingTrial> after);

}  // namespace yoke::detail::cuda

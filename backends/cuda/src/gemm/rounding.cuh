#pragma once

#include "gemm/rounding.hpp"
#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {

/// A block of one warp runs its trial on an Instruction of DoubleCores.
template <class Instruction>
__device__ void run_rounding_trial(RoundingTrial* trials) {
  RoundingTrial& trial = trials[blockIdx.x];
  const int g = lane_id() / 4;
  const int t = lane_id() % 4;
  const auto c = [&](int i) -> double& { return trial.c[g + 8 * (i / 2)][2 * t + i % 2]; };
  double sums[4] = {c(0), c(1), c(2), c(3)};
  Instruction::multiply_add(sums, {trial.a[g][t], trial.a[g + 8][t]}, trial.b[t][g]);
  for (int i = 0; i < 4; ++i) c(i) = sums[i];
}

}  // namespace yoke::detail::cuda

#pragma once

#include "probe.cuh"

namespace yoke::detail::cuda {

inline constexpr int double_probe_chains = 8;
inline constexpr int double_probe_steps = 2048;

/// Of one thread.
inline constexpr double double_probe_operations =
    2.0 * 16 * 8 * 4 / warp_size * double_probe_chains * double_probe_steps;

/// Keeps an Instruction of DoubleCores busy.
template <class Instruction>
__device__ void run_double_probe(double seed, double* never) {
  double sums[double_probe_chains][4] = {};
  for (int chain = 0; chain < double_probe_chains; ++chain) sums[chain][0] = sums[chain][2] = chain;
  for (int step = 0; step < double_probe_steps; ++step) {
#pragma unroll
    for (auto& chain : sums) Instruction::multiply_add(chain, {seed, -seed / 2}, seed / 3);
  }
  for (const auto& chain : sums) keep(chain[0] + chain[1] + chain[2] + chain[3], never);
}

}  // namespace yoke::detail::cuda

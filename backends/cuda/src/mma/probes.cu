// What is learnt of a GPU's FP64 tensor cores. These kernels have a file of their own, so that
// starting a GPU loads or compiles no others.

#include "gemm/double_probe.cuh"
#include "gemm/equipment.hpp"
#include "gemm/rounding.cuh"
#include "kernels.hpp"
#include "mma/ptx.cuh"

namespace yoke::detail::cuda {
namespace {

template <class Instruction>
__global__ void __launch_bounds__(warp_size) rounding_kernel(RoundingTrial* trials) {
  if constexpr (has_mma) run_rounding_trial<Instruction>(trials);
}

template <class Instruction>
__global__ void __launch_bounds__(probe_threads) probe_kernel(double seed, double* never) {
  if constexpr (has_mma) run_double_probe<Instruction>(seed, never);
}

}  // namespace

const void* mma_rounding_kernel() {
  return reinterpret_cast<const void*>(rounding_kernel<MmaM8N8K4>);
}

double mma_double_probe(Queue& queue) {
  return run_probe(queue, probe_kernel<MmaM8N8K4>) * double_probe_operations;
}

}  // namespace yoke::detail::cuda

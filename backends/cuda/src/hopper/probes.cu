// What is learnt of Hopper's FP64 tensor cores.

#include "gemm/double_probe.cuh"
#include "gemm/equipment.hpp"
#include "gemm/rounding.cuh"
#include "hopper/ptx.cuh"
#include "kernels.hpp"

namespace yoke::detail::cuda {
namespace {

__global__ void __launch_bounds__(warp_size) rounding_kernel(RoundingTrial* trials) {
  run_rounding_trial<MmaM16N8K4>(trials);
}

__global__ void __launch_bounds__(probe_threads) probe_kernel(double seed, double* never) {
  run_double_probe<MmaM16N8K4>(seed, never);
}

}  // namespace

const void* hopper_rounding_kernel() { return reinterpret_cast<const void*>(rounding_kernel); }

double hopper_double_probe(Queue& queue) {
  return run_probe(queue, probe_kernel) * double_probe_operations;
}

}  // namespace yoke::detail::cuda

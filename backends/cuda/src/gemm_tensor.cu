// Built for compute capability 9.0 alone, whatever the library's other architectures are.

#include "gemm_tensor.cuh"
#include "probe.cuh"

namespace yoke::detail::cuda {
namespace {

/// A warp's 32x64 sums take half of its registers. Steps of 4 leave room for two sets of fragments,
/// where steps of 8 spill.
using Large = TensorShape<128, 128, 16, 32, 64, 4, 4, 1>;

/// For outputs too small to fill the GPU with large tiles.
using Small = TensorShape<64, 64, 16, 32, 32, 3, 4, 3>;

constexpr int probe_chains = 8;
constexpr int probe_steps = 1024;

__global__ void __launch_bounds__(probe_threads) probe_kernel(double seed, double* never) {
  const double a[4] = {seed, -seed, seed / 2, -seed / 2};
  const double b[2] = {seed, seed / 3};
  double sums[probe_chains][4] = {};
  for (int chain = 0; chain < probe_chains; ++chain) sums[chain][0] = chain;
  for (int step = 0; step < probe_steps; ++step) {
#pragma unroll
    for (auto& chain : sums) multiply_add(chain, a, b);
  }
  for (const auto& chain : sums) keep(chain[0] + chain[1] + chain[2] + chain[3], never);
}

}  // namespace

void gemm_with_tensor_cores(Queue& queue, const ChainedProduct<double>& product) {
  with_access(product.job, [&]<class How>(How) {
    if (fills<Large>(queue, product)) return launch_tensor_gemm<Large, How>(queue, product);
    launch_tensor_gemm<Small, How>(queue, product);
  });
}

double tensor_core_probe(Queue& queue) {
  constexpr double operations = 2.0 * 16 * 8 * 8 / warp_size;
  return run_probe(queue, probe_kernel) * operations * probe_chains * probe_steps;
}

}  // namespace yoke::detail::cuda

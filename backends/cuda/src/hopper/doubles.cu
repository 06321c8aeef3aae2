#include "hopper/doubles.cuh"
#include "hopper/plan.cuh"
#include "probe.cuh"

namespace yoke::detail::cuda {
namespace {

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

void gemm_on_hopper(Queue& queue, const RealProduct<double>& product, WorkspaceBudget& budget) {
  with_layouts(product.job, [&]<class A, class B>(A, B) {
    // A large tile's 32x64 sums per warp take half of its registers.
    using Large = DoubleKernel<128, 128, 32, 64, 3, 1, A::value, B::value>;
    using Medium = DoubleKernel<64, 64, 32, 32, 3, 2, A::value, B::value>;
    using Small = DoubleKernel<32, 32, 16, 16, 3, 4, A::value, B::value>;
    run_fastest<Large, Medium, Small>(queue, product, budget,
                                      {{450, 0, 190, 5}, {424, 0.23, 177, 4}, {250, 0.14, 160, 1}});
  });
}

double tensor_core_probe(Queue& queue) {
  constexpr double operations = 2.0 * 16 * 8 * 8 / warp_size;
  return run_probe(queue, probe_kernel) * operations * probe_chains * probe_steps;
}

}  // namespace yoke::detail::cuda

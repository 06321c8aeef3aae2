#include "gemm/direct.cuh"

namespace yoke::detail::cuda {
namespace {

template <class T>
__global__ void __launch_bounds__(direct_threads)
    plain_kernel(const __grid_constant__ ProductJob<T> job, Index chain_length) {
  const Index output = Index{blockIdx.x} * direct_threads + threadIdx.x;
  const Index row = output / job.c.columns;
  if (row >= job.batch.count * job.c.rows) return;
  gemm_element(job.members(row / job.c.rows), chain_length, row % job.c.rows,
               output % job.c.columns);
}

}  // namespace

template <class T>
bool gemm_tiny(Queue& queue, const ProductJob<T>& job) {
  constexpr Index most_side = 16;
  constexpr Index most_depth = 64;
  const Index side = larger(job.c.rows, job.c.columns);
  if (side > most_side || job.a.columns > most_depth) return false;
  if (side <= 3) {
    launch_tiny<1, 4>(queue, job);
  } else if (side <= 8) {
    launch_tiny<2, 4>(queue, job);
  } else {
    launch_tiny<4, 2>(queue, job);
  }
  return true;
}

template <class T>
void gemm_plainly(Queue& queue, const ProductJob<T>& job, Index chain_length) {
  const Index outputs = job.batch.count * job.c.rows * job.c.columns;
  launch(queue, plain_kernel<T>, linear_shape(ceil_div(outputs, direct_threads), direct_threads),
         job, chain_length);
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(gemm_tiny)
YOKE_DETAIL_INSTANTIATE_FOR_REALS(gemm_plainly)

}  // namespace yoke::detail::cuda

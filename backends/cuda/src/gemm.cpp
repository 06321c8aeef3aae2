#include <type_traits>

#include "kernels.hpp"
#include "yoke/core/allocation.hpp"

namespace yoke::detail::cuda {

template <class T>
void gemm(Backend& backend, const ProductJob<T>& job) {
  Queue& queue = queue_of(backend);
  const Index depth = larger(job.a.columns, Index{1});
  const Index length = chain_length(job.c.rows, job.c.columns, depth);
  const Index chains = pieces(depth, length);
  const Allocation workspace =
      chains == 1 ? Allocation()
                  : Allocation(backend, chains * job.c.rows * job.c.columns * sizeof(T),
                               MemorySpace::device, "gemm");
  const ChainedProduct<T> product{job, length, chains, workspace.as<T>()};

  if constexpr (std::is_same_v<T, double>) {
    (queue.double_tensor_cores() ? gemm_with_tensor_cores : gemm_with_fma<T>)(queue, product);
  } else {
    gemm_with_fma(queue, product);
  }
  if (chains > 1) combine_partial_sums(queue, job, product.partial, chains);
}

template void gemm(Backend&, const ProductJob<float>&);
template void gemm(Backend&, const ProductJob<double>&);

}  // namespace yoke::detail::cuda

#include "gemm_fma.cuh"

namespace yoke::detail::cuda {
namespace {

/// 16x8 per thread needs 6 shared loads per 128 multiply-adds. Two blocks hide each other's
/// barrier, and slabs of 8 keep the unrolled loop within the instruction cache.
using Large = FmaShape<128, 128, 8, 16, 8, 2>;

/// For outputs too small to fill the GPU with large tiles, and for doubles, whose arithmetic is
/// slow enough to hide the extra loads.
using Small = FmaShape<64, 64, 16, 4, 4, 2>;

}  // namespace

template <class T>
void gemm_with_fma(Queue& queue, const ChainedProduct<T>& product) {
  with_access(product.job, [&]<class How>(How) {
    if constexpr (std::is_same_v<T, float>) {
      if (fills<Large>(queue, product)) return launch_fma_gemm<Large, How>(queue, product);
    }
    launch_fma_gemm<Small, How>(queue, product);
  });
}

template void gemm_with_fma(Queue&, const ChainedProduct<float>&);
template void gemm_with_fma(Queue&, const ChainedProduct<double>&);

}  // namespace yoke::detail::cuda

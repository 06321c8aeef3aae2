#include "gemm/fma.cuh"

namespace yoke::detail::cuda {
namespace {

/// 16x8 per thread needs 6 shared loads per 128 multiply-adds. Slabs of 8 keep the unrolled loop
/// within the instruction cache.
using Large = FmaShape<128, 128, 8, 16, 8>;

/// For outputs too small to fill the GPU with large tiles, and for doubles, whose arithmetic is
/// slow enough to hide the extra loads.
using Small = FmaShape<64, 64, 16, 4, 4>;

bool panel_packs(const Matrix<const float>& panel, Index batch_stride) {
  if (batch_stride % packet_width<float> != 0) return false;
  if (panel.lies_by_rows()) return packs(panel.data, panel.column_stride, panel.row_stride);
  return packs(panel.data, panel.row_stride, panel.column_stride) &&
         panel.rows % packet_width<float> == 0;
}

/// Whether large tiles would give most multiprocessors work, and be mostly inside C.
bool suits_large_tiles(Queue& queue, const RealProduct<float>& product) {
  const Index tiles = TileOrder(product, Large::rows, Large::columns).count();
  return 4 * tiles >= 3 * queue.gemm_equipment().limits.multiprocessors &&
         2 * product.job.c.rows > Large::rows && 2 * product.job.c.columns > Large::columns;
}

}  // namespace

template <class Job>
void gemm_with_fma(Queue& queue, const ChainedProduct<Job>& product) {
  const Job& job = product.job;
  if constexpr (Half<typename Job::Input>) {
    launch_fma_gemm<Small, Access<true, false, false>>(queue, product);  // Right for any layout.
  } else {
    with_layouts(job, [&]<class A, class B>(A, B) {
      if constexpr (std::is_same_v<Job, ProductJob<float>>) {
        if (suits_large_tiles(queue, product)) {
          const bool packed = panel_packs(job.a, job.batch.a_stride) &&
                              panel_packs(job.b.transposed(), job.batch.b_stride);
          return with_flag(packed, [&]<class P>(P) {
            launch_fma_gemm<Large, Access<A::value, B::value, P::value>>(queue, product);
          });
        }
      }
      launch_fma_gemm<Small, Access<A::value, B::value, false>>(queue, product);
    });
  }
}

#define YOKE_GEMM(...) template void gemm_with_fma(Queue&, const ChainedProduct<__VA_ARGS__>&);
YOKE_DETAIL_FOR_EACH_PRODUCT(YOKE_GEMM)

}  // namespace yoke::detail::cuda

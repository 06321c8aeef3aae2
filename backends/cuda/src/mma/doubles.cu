#include "gemm/double_cores.cuh"
#include "mma/multistage.cuh"

namespace yoke::detail::cuda {
namespace {

template <int Rows, int Columns, int WarpRows, int WarpColumns, int Stages, int ResidentBlocks>
struct MmaDoubles : MultistageShape<double, Rows, Columns, 16, Stages, ResidentBlocks> {
  template <class ASlab, class BSlab>
  using Core = DoubleCores<MmaM8N8K4, ASlab, BSlab, Rows, Columns, WarpRows, WarpColumns>;
};

/// A warp's 32x64 sums take half of its registers. With two blocks, one multiplies while the other
/// waits at its barrier or writes.
using Large = MmaDoubles<128, 64, 32, 64, 3, 2>;
using Medium = MmaDoubles<64, 64, 32, 32, 3, 3>;
using Small = MmaDoubles<32, 32, 16, 16, 4, 4>;

Panel<double> panel_of(const Matrix<const double>& matrix, Index next) {
  return {matrix, matrix.lies_by_rows(), next};
}

}  // namespace

void gemm_with_mma(Queue& queue, const RealProduct<double>& product) {
  const ProductJob<double>& job = product.job;
  launch_fastest<Large, Medium, Small>(queue, {{260, 0.25, 45}, {255, 0.25, 45}, {225, 0.3, 80}},
                                       product, panel_of(job.a, job.batch.a_stride),
                                       panel_of(job.b.transposed(), job.batch.b_stride));
}

}  // namespace yoke::detail::cuda

#include "hopper/floats.cuh"
#include "hopper/plan.cuh"

namespace yoke::detail::cuda {

void gemm_on_hopper(Queue& queue, const RealProduct<float>& product, WorkspaceBudget& budget) {
  // 16x8 per thread needs 6 shared loads per 128 multiply-adds. With two blocks, one multiplies
  // while the other writes. Each kernel has as many stages as shared memory holds, up to four.
  using Large = FloatKernel<128, 128, 16, 8, 3, 2, 1>;
  using Medium = FloatKernel<64, 64, 8, 4, 4, 2, 2>;
  using Small = FloatKernel<32, 32, 4, 4, 4, 4, 2>;
  run_fastest<Large, Medium, Small>(queue, product, budget,
                                    {{423, 0.19, 57, 8}, {364, 0.36, 66, 2}, {251, 1.2, 62, 1.5}});
}

}  // namespace yoke::detail::cuda

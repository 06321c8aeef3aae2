#include "hopper/floats.cuh"
#include "hopper/plan.cuh"

namespace yoke::detail::cuda {
namespace {

// A larger patch per thread needs fewer shared loads for each multiply-add. With two blocks, one
// multiplies while the other writes; a tile with twice the warps is for where each multiprocessor
// gets only one. A turn of the loop costs about 100 cycles, so chunks are as long as the
// instruction cache allows. The last kernel is for batches with a short k.
constexpr Candidate<float> candidates[] = {
    candidate<FloatKernel<128, 256, 16, 8, 3, 1, 1, 8>>({404, 0, 32, 11, 0.003, 7.4}),
    candidate<FloatKernel<96, 128, 12, 8, 3, 2, 1, 8>>({439, 0.23, 24, 13, 0.010, 4.5}),
    candidate<FloatKernel<96, 128, 12, 4, 4, 1, 2, 16>>({377, 0, 30, 32, 0.008, 4.8}),
    candidate<FloatKernel<128, 64, 8, 8, 3, 2, 1, 16>>({450, 0.37, 28, 24, 0.016, 3.7}),
    candidate<FloatKernel<128, 64, 8, 4, 4, 1, 2, 16>>({356, 0, 32, 36, 0.013, 3.8}),
    candidate<FloatKernel<96, 64, 12, 4, 3, 2, 2, 16>>({415, 0.26, 29, 25, 0.029, 3.6}),
    candidate<FloatKernel<64, 64, 8, 4, 4, 2, 2, 16>>({391, 0.29, 27, 52, 0.024, 3.2}),
    candidate<FloatKernel<64, 32, 4, 4, 3, 3, 2, 16>>({309, 0.34, 21, 47, 0.052, 2.3}),
    candidate<FloatKernel<32, 32, 4, 2, 4, 4, 4, 16>>({221, 0.29, 16, 49, 0.098, 2.0}),
    candidate<FloatKernel<32, 32, 4, 4, 4, 4, 2, 8>>({208, 0.92, 8, 17, 0, 1.3}),
};

}  // namespace

void gemm_on_hopper(Queue& queue, const RealProduct<float>& product, WorkspaceBudget& budget) {
  const ProductJob<float>& job = product.job;
  const int transposed = (job.a.row_stride != 1 ? 1 : 0) + (job.b.column_stride != 1 ? 1 : 0);
  run_fastest<float>(queue, product, transposed, budget, candidates);
}

}  // namespace yoke::detail::cuda

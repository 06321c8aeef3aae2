#include "hopper/doubles.cuh"
#include "hopper/plan.cuh"

namespace yoke::detail::cuda {
namespace {

// A warp's 32x64 sums take half of its registers. Unaligned operands pass through the first-level
// cache, which has what shared memory leaves. So all but the first kernel take at most 196 KiB of a
// multiprocessor.
template <bool A, bool B>
constexpr Candidate<double> candidates[] = {
    candidate<DoubleKernel<128, 128, 32, 64, 32, 3, 1, 32, A, B>>({433, 0, 63, 5, 0.088, 7.5}),
    candidate<DoubleKernel<128, 128, 32, 64, 16, 5, 1, 16, A, B>>({428, 0, 61, 6, 0.027, 7.2}),
    candidate<DoubleKernel<64, 128, 32, 64, 16, 3, 2, 16, A, B>>({513, 0.43, 48, 5, 0.045, 6.4}),
    candidate<DoubleKernel<128, 64, 32, 32, 32, 3, 1, 32, A, B>>({419, 0, 72, 16, 0.037, 5.0}),
    candidate<DoubleKernel<96, 64, 48, 32, 16, 4, 2, 16, A, B>>({492, 0.40, 48, 9, 0.048, 5.3}),
    candidate<DoubleKernel<96, 64, 48, 16, 32, 3, 1, 32, A, B>>({403, 0, 57, 26, 0.053, 4.5}),
    candidate<DoubleKernel<64, 64, 32, 32, 32, 2, 2, 32, A, B>>({532, 0.65, 48, 22, 0.070, 4.1}),
    candidate<DoubleKernel<64, 64, 32, 16, 32, 4, 1, 32, A, B>>({390, 0, 58, 36, 0.102, 3.5}),
    candidate<DoubleKernel<64, 32, 32, 16, 32, 3, 2, 32, A, B>>({461, 0.51, 46, 47, 0.187, 3.1}),
    candidate<DoubleKernel<32, 32, 16, 16, 32, 3, 3, 16, A, B>>({336, 0.76, 21, 59, 0.163, 3.2}),
    candidate<DoubleKernel<32, 32, 16, 16, 32, 2, 4, 16, A, B>>({331, 1.18, 12, 67, 0.165, 3.7}),
};

int is_unaligned(const Matrix<const double>& matrix) {
  const Lines lines = lines_of(matrix);
  return packs(matrix.data, lines.element_stride, lines.line_stride) ? 0 : 1;
}

}  // namespace

void gemm_on_hopper(Queue& queue, const RealProduct<double>& product, WorkspaceBudget& budget) {
  const int unaligned = is_unaligned(product.job.a) + is_unaligned(product.job.b);
  with_layouts(product.job, [&]<class A, class B>(A, B) {
    run_fastest<double>(queue, product, unaligned, budget, candidates<A::value, B::value>);
  });
}

}  // namespace yoke::detail::cuda

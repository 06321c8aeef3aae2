#include "mma/halves.cuh"

namespace yoke::detail::cuda {
namespace {

// A warp's 64x64 sums take half of its registers.

/// Only the parts for computing have its 144 KiB of shared memory.
template <class In>
using Large = MmaHalves<MultistageShape<In, 128, 256, 64, 3, 1>, 64, 64>;

/// Every GPU holds two of these on a multiprocessor.
template <class In>
using Medium = MmaHalves<MultistageShape<In, 128, 128, 32, 3, 2>, 64, 64>;

template <class In>
using Small = MmaHalves<MultistageShape<In, 64, 64, 64, 3, 2>, 32, 32>;

/// Beside both planes' fragments, larger sums would spill.
using Split = MmaHalves<MultistageShape<Float16, 128, 64, 32, 4, 1, 2>, 32, 32>;

}  // namespace

template <class In, class Out>
void half_gemm_with_mma(Queue& queue, const HalfProduct<In, Out>& product, const Panel<In>& a,
                        const Panel<In>& b) {
  launch_fastest<Large<In>, Medium<In>, Small<In>>(
      queue, {{4100, 0, 400}, {4600, 0.45, 300}, {2700, 0.45, 200}}, product, a, b);
}

void split_gemm_with_mma(Queue& queue, const RealProduct<float>& product,
                         const SplitPanels& split) {
  launch_multistage<Split>(queue, product, split.a, split.b, split.scales);
}

#define YOKE_GEMM(...)                                                         \
  template void half_gemm_with_mma(Queue&, const ChainedProduct<__VA_ARGS__>&, \
                                   const Panel<__VA_ARGS__::Input>&,           \
                                   const Panel<__VA_ARGS__::Input>&);
YOKE_DETAIL_FOR_EACH_HALF_PRODUCT(YOKE_GEMM)

}  // namespace yoke::detail::cuda

#include "hopper/halves.cuh"

namespace yoke::detail::cuda {
namespace {

/// A warpgroup's 64x256 sums take half of its registers, and four stages all of shared memory.
template <class In>
using Large = HalfShape<In, 256, 1, 4, 2>;

/// For outputs that would leave most multiprocessors without a large tile.
template <class In>
using Small = HalfShape<In, 128, 1, 6, 1>;

/// Two sets of 64x128 sums fill a warpgroup's registers.
using Split = HalfShape<Float16, 128, 2, 3, 2>;

}  // namespace

template <class In, class Out>
bool half_gemm_on_hopper(Queue& queue, const HalfProduct<In, Out>& product, const Panel<In>& a,
                         const Panel<In>& b) {
  // A small tile is half the work of a large one, and takes about 0.6 of its time.
  const auto rounds = [&]<class Shape>(Shape) {
    return ceil_div(TileOrder(product, Shape::rows * Shape::cluster_blocks, Shape::columns).count(),
                    queue.multiprocessors() / Shape::cluster_blocks);
  };
  return 3 * rounds(Small<In>{}) < 5 * rounds(Large<In>{})
             ? launch_halves<Small<In>>(queue, product, a, b)
             : launch_halves<Large<In>>(queue, product, a, b);
}

bool split_gemm_on_hopper(Queue& queue, const RealProduct<float>& product,
                          const SplitPanels& split) {
  return launch_halves<Split>(queue, product, split.a, split.b, split.scales);
}

#define YOKE_GEMM(...)                                                          \
  template bool half_gemm_on_hopper(Queue&, const ChainedProduct<__VA_ARGS__>&, \
                                    const Panel<__VA_ARGS__::Input>&,           \
                                    const Panel<__VA_ARGS__::Input>&);
YOKE_DETAIL_FOR_EACH_HALF_PRODUCT(YOKE_GEMM)

}  // namespace yoke::detail::cuda

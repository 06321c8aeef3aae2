#include "hopper/halves.cuh"

namespace yoke::detail::cuda {
namespace {

/// A warpgroup's 64x256 sums take half of its registers, and four stages all of shared memory.
template <class In>
using Large = HalfShape<In, 256, 1, 4, 2>;

/// For outputs that would leave most multiprocessors without a large tile.
template <class In>
using Small = HalfShape<In, 128, 1, 6, 1>;

/// A panel that the accelerator can read: the caller's, or else an aligned copy.
class ReadablePanel {
 public:
  template <class In>
  ReadablePanel(const Matrix<const In>& panel, WorkspaceBudget& budget)
      : original_(lines_of(panel)),
        along_k_(panel.lies_by_rows()),
        map_(make_tensor_map(original_, half_box)) {
    if (map_ || panel.columns == 0) return;
    pitch_ = round_up(original_.elements, packet_width<In>);
    copy_ = budget.take(pitch_ * original_.lines * Index{sizeof(In)});
    if (copy_.empty()) return;
    map_ = make_tensor_map(
        {copy_.as<In>(), sizeof(In), original_.elements, original_.lines, 1, pitch_}, half_box);
  }

  bool exists() const { return map_.has_value(); }

  /// Queues the copy, if there is one.
  MappedPanel prepare(Queue& queue) const {
    if (!copy_.empty()) {
      const LoopNest<2> nest{2,
                             original_.lines * original_.elements,
                             {original_.lines, original_.elements},
                             {{original_.line_stride, original_.element_stride}, {pitch_, 1}}};
      copy_with_kernel(
          queue,
          {static_cast<const std::byte*>(original_.data), copy_.as<std::byte>(), {}, {}, 2, nest},
          0, nest.size);
    }
    return {*map_, along_k_};
  }

 private:
  Lines original_;
  bool along_k_;
  std::optional<TensorMap> map_;
  Allocation copy_;
  Index pitch_ = 0;
};

}  // namespace

template <class Job>
bool half_gemm_on_hopper(Queue& queue, const ChainedProduct<Job>& product,
                         WorkspaceBudget& budget) {
  using In = typename Job::Input;
  const ReadablePanel a(product.job.a, budget);
  const ReadablePanel b(product.job.b.transposed(), budget);
  if (!a.exists() || !b.exists()) return false;

  // A small tile is half the work of a large one, and takes about 0.6 of its time.
  const auto rounds = [&]<class Shape>(Shape) {
    return ceil_div(TileOrder(product, Shape::rows * Shape::cluster_blocks, Shape::columns).count(),
                    queue.multiprocessors() / Shape::cluster_blocks);
  };
  if (3 * rounds(Small<In>{}) < 5 * rounds(Large<In>{})) {
    launch_halves<Small<In>>(queue, product, a.prepare(queue), b.prepare(queue));
  } else {
    launch_halves<Large<In>>(queue, product, a.prepare(queue), b.prepare(queue));
  }
  return true;
}

#define YOKE_GEMM(...) \
  template bool half_gemm_on_hopper(Queue&, const ChainedProduct<__VA_ARGS__>&, WorkspaceBudget&);
YOKE_DETAIL_FOR_EACH_HALF_PRODUCT(YOKE_GEMM)

}  // namespace yoke::detail::cuda

#pragma once

// Chooses the Pipeline's tile for a shape, and whether blocks share work tiles, by a model of its
// time.

#include "hopper/pipeline.cuh"

namespace yoke::detail::cuda {

/// A kernel's speed, fitted to timings of an H200 on shapes with sides from 256 to 8192.
struct Speed {
  double gigaflops;             ///< Of one multiprocessor, as the blocks on it become many.
  double idle_blocks;           ///< With b blocks it reaches b / (b + this) of that.
  double extra_depth;           ///< Starting and writing a tile take as long as this much more k.
  double sharing_microseconds;  ///< For the partial tiles.
};

template <class Kernel>
class Plan {
  using T = typename Kernel::Element;
  using Self = Pipeline<Kernel>;

 public:
  Plan(Queue& queue, const RealProduct<T>& product, const WorkspaceBudget& budget, Speed speed)
      : order_(product, Kernel::rows, Kernel::columns),
        slabs_(ceil_div(product.chain_length, Kernel::depth)) {
    const Index work_tiles = order_.count();
    const Index multiprocessors = queue.multiprocessors();
    const Index slots = multiprocessors * Kernel::resident_blocks;
    const double flops = 2.0 * Kernel::rows * Kernel::columns *
                         (static_cast<double>(product.chain_length) + speed.extra_depth);
    const auto round = [&](Index blocks) {
      if (blocks == 0) return 0.0;
      return (static_cast<double>(blocks) + speed.idle_blocks) * flops / speed.gigaflops / 1e3;
    };
    const Index whole_rounds = work_tiles / slots;
    blocks_ = smaller(work_tiles, slots);
    microseconds_ = static_cast<double>(whole_rounds) * round(Kernel::resident_blocks) +
                    round(ceil_div(work_tiles % slots, multiprocessors));

    if (std::is_same_v<T, double> && slabs_ == 1 && product.job.batch.count > 1) {
      // Memory sets the pace, which differs between multiprocessors. Short-lived blocks even it
      // out.
      blocks_ = larger(blocks_, work_tiles / 2);
      return;
    }
    const Index sharers = blocks_ / multiprocessors * multiprocessors;
    if (sharers == 0 || product.chains > 1 || 2 * sharers * slabs_ > most_grid_x ||
        sharers * Self::consumer_warps > Index{Queue::stream_k_flag_count} ||
        !budget.allows(sharers * partial_tile_bytes)) {
      return;
    }
    const double shared = speed.sharing_microseconds + round(sharers / multiprocessors) *
                                                           static_cast<double>(work_tiles) /
                                                           static_cast<double>(sharers);
    if (shared < microseconds_) sharers_ = sharers;
    microseconds_ = smaller(microseconds_, shared);
  }

  double microseconds() const { return microseconds_; }

  void run(Queue& queue, const RealProduct<T>& product, WorkspaceBudget& budget) const {
    const Allocation partial_tiles =
        sharers_ > 0 ? budget.take(sharers_ * partial_tile_bytes) : Allocation();
    const Index blocks = partial_tiles.empty() ? blocks_ : sharers_;
    const Index shared_tiles = partial_tiles.empty() ? 0 : blocks + order_.count() % blocks;
    const StreamKSchedule<T> schedule{static_cast<unsigned>(order_.count() - shared_tiles),
                                      static_cast<unsigned>(slabs_),
                                      static_cast<unsigned>(shared_tiles * slabs_ / blocks),
                                      static_cast<unsigned>(shared_tiles * slabs_ % blocks),
                                      partial_tiles.as<T>(),
                                      queue.stream_k_flags()};
    LaunchShape shape = linear_shape(blocks, Self::threads);
    shape.shared_bytes = Self::Stages::bytes;
    launch(queue, pipeline_kernel<Kernel>, shape,
           Self{typename Kernel::Sources(product.job), product, order_, schedule});
  }

 private:
  static constexpr Index partial_tile_bytes = Index{sizeof(T)} * Kernel::rows * Kernel::columns;

  TileOrder order_;
  Index slabs_;
  Index blocks_;
  Index sharers_ = 0;
  double microseconds_;
};

template <class Large, class Medium, class Small, class T>
void run_fastest(Queue& queue, const RealProduct<T>& product, WorkspaceBudget& budget,
                 const Speed (&speeds)[3]) {
  const Plan<Large> large(queue, product, budget, speeds[0]);
  const Plan<Medium> medium(queue, product, budget, speeds[1]);
  const Plan<Small> small(queue, product, budget, speeds[2]);
  if (large.microseconds() < smaller(medium.microseconds(), small.microseconds())) {
    large.run(queue, product, budget);
  } else if (medium.microseconds() < small.microseconds()) {
    medium.run(queue, product, budget);
  } else {
    small.run(queue, product, budget);
  }
}

}  // namespace yoke::detail::cuda

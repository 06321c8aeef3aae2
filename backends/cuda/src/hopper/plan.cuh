#pragma once

// Chooses the Pipeline's tile for a shape, and whether blocks share work tiles.

#include <limits>
#include <span>

#include "hopper/pipeline.cuh"

namespace yoke::detail::cuda {

struct Placement {
  Index blocks;
  bool shares;
  double microseconds;
};

template <class T>
struct Candidate {
  TileKind kind;
  int depth;
  int consumer_warps;
  void (*launch)(Queue&, const RealProduct<T>&, Index blocks, const StreamKSchedule<T>&);

  Index partial_tile_bytes() const { return Index{sizeof(T)} * kind.rows * kind.columns; }
};

template <class Kernel, class T>
void launch_pipeline(Queue& queue, const RealProduct<T>& product, Index blocks,
                     const StreamKSchedule<T>& schedule) {
  using Self = Pipeline<Kernel>;
  LaunchShape shape = linear_shape(blocks, Self::threads);
  shape.shared_bytes = Self::Stages::bytes;
  shape.early = queue.gemm_equipment().launches_early;
  launch(queue, pipeline_kernel<Kernel>, shape,
         Self{typename Kernel::Sources(product.job), product,
              TileOrder(product, Kernel::rows, Kernel::columns), schedule});
}

template <class Kernel, class T = typename Kernel::Element>
constexpr Candidate<T> candidate(Speed speed) {
  using Self = Pipeline<Kernel>;
  return {{Kernel::rows, Kernel::columns, Kernel::chunk, Kernel::resident_blocks,
           Self::Stages::bytes, speed},
          Kernel::depth,
          Self::consumer_warps,
          launch_pipeline<Kernel, T>};
}

/// With `blocks` that share the last work tiles out, or with none.
template <class T>
StreamKSchedule<T> schedule_for(const Candidate<T>& candidate, const Workload& work, Index blocks) {
  const Index tiles = work_tiles(candidate.kind, work);
  const Index chains = ceil_div(work.depth, work.chain_length);
  const Index slabs = ceil_div(work.chain_length, candidate.depth);
  const auto narrow = [](Index count) { return static_cast<unsigned>(count); };
  if (blocks == 0) return {narrow(tiles), narrow(slabs)};

  const Index shared = blocks + tiles % blocks;
  const Index short_tiles = smaller(shared, tiles / (chains * work.members));
  const Index short_slabs =
      ceil_div(work.depth - (chains - 1) * work.chain_length, candidate.depth);
  const Index total = (shared - short_tiles) * slabs + short_tiles * short_slabs;
  return {narrow(tiles - shared), narrow(slabs),          narrow(shared - short_tiles),
          narrow(short_slabs),    narrow(total / blocks), narrow(total % blocks)};
}

/// The quickest way to run a candidate.
template <class T>
Placement place(const Candidate<T>& candidate, const Workload& work, const GemmLimits& limits,
                const WorkspaceBudget& budget) {
  const TileKind& kind = candidate.kind;
  const Index tiles = work_tiles(kind, work);
  const Index slabs = ceil_div(work.chain_length, candidate.depth);
  const Placement whole{smaller(tiles, Index{limits.multiprocessors} * kind.resident_blocks), false,
                        whole_microseconds(kind, work, limits)};
  if (std::is_same_v<T, double> && work.depth <= 32 && work.members > 1) {
    // Memory sets the pace, which differs between multiprocessors. Short-lived blocks even it out.
    return {larger(whole.blocks, tiles / 2), false, whole.microseconds};
  }
  for (Index each = whole.blocks / limits.multiprocessors; each > 0; --each) {
    const Placement shared{each * limits.multiprocessors, true,
                           shared_microseconds(kind, work, limits, each)};
    if (shared.microseconds >= whole.microseconds || 2 * shared.blocks * slabs > most_grid_x ||
        shared.blocks * candidate.consumer_warps > Index{Queue::stream_k_flag_count} ||
        !budget.allows(shared.blocks * candidate.partial_tile_bytes())) {
      break;
    }
    // With runs shorter than a work tile, blocks would wait for each other in a row.
    const StreamKSchedule<T> schedule = schedule_for(candidate, work, shared.blocks);
    if (schedule.long_tiles == 0 || schedule.run >= schedule.slabs) return shared;
  }
  return whole;
}

template <class T>
void run_fastest(Queue& queue, const RealProduct<T>& product, int slow_operands,
                 WorkspaceBudget& budget, std::span<const Candidate<T>> candidates) {
  const Workload work = workload_of(product, slow_operands);
  const Candidate<T>* fastest = candidates.data();
  Placement placement{0, false, std::numeric_limits<double>::infinity()};
  for (const Candidate<T>& candidate : candidates) {
    const Placement its = place(candidate, work, queue.gemm_equipment().limits, budget);
    if (its.microseconds >= placement.microseconds) continue;
    fastest = &candidate;
    placement = its;
  }
  const Allocation partial_tiles =
      placement.shares ? budget.take(placement.blocks * fastest->partial_tile_bytes())
                       : Allocation();
  StreamKSchedule<T> schedule =
      schedule_for(*fastest, work, partial_tiles.empty() ? 0 : placement.blocks);
  schedule.partial_tiles = partial_tiles.as<T>();
  schedule.flags = queue.stream_k_flags();
  fastest->launch(queue, product, placement.blocks, schedule);
}

}  // namespace yoke::detail::cuda

#include "gemm/cost.hpp"

#include <limits>

namespace yoke::detail::cuda {
namespace {

double as_real(Index count) { return static_cast<double>(count); }

Index chains_of(const Workload& work) { return ceil_div(work.depth, work.chain_length); }

double mean_depth(const TileKind& kind, const Workload& work) {
  return as_real(round_up(work.depth, kind.chunk)) / as_real(chains_of(work));
}

/// For `tiles` of `depth` on one multiprocessor, in so many `rounds`.
double microseconds(const TileKind& kind, const Workload& work, double depth, double tiles,
                    double rounds) {
  const Speed& speed = kind.speed;
  const double steps = depth * (1 + speed.unaligned_loss * work.slow_operands) + speed.extra_depth +
                       (work.staged ? speed.staged_depth : 0);
  const double operations = 2.0 * kind.rows * kind.columns * steps;
  return (tiles + speed.idle_blocks * rounds) * operations / speed.gigaflops / 1e3;
}

}  // namespace

Index work_tiles(const TileKind& kind, const Workload& work) {
  return ceil_div(work.rows, kind.rows) * ceil_div(work.columns, kind.columns) * chains_of(work) *
         work.members;
}

Index resident_blocks(const TileKind& kind, const GemmLimits& limits) {
  constexpr Index reserved_bytes = 1024;  // CUDA's own, in each block.
  if (kind.shared_bytes > limits.shared_bytes_per_block) return 0;
  return smaller(Index{kind.resident_blocks},
                 limits.shared_bytes_per_multiprocessor / (kind.shared_bytes + reserved_bytes));
}

double whole_microseconds(const TileKind& kind, const Workload& work, const GemmLimits& limits) {
  const Index resident = resident_blocks(kind, limits);
  if (resident == 0) return std::numeric_limits<double>::infinity();
  const Index tiles = work_tiles(kind, work);
  const Index slots = resident * limits.multiprocessors;
  // In a full GPU, only about the first 5/8 of a wave's blocks are on different multiprocessors.
  const Index apart =
      tiles <= slots ? limits.multiprocessors : ceil_div(Index{5} * limits.multiprocessors, 8);
  const Index busiest =
      tiles / slots * resident + smaller(ceil_div(tiles % slots, apart), resident);
  const Index rounds = ceil_div(busiest, resident);
  const double depth =
      rounds == 1 ? as_real(round_up(work.chain_length, kind.chunk)) : mean_depth(kind, work);
  return microseconds(kind, work, depth, as_real(busiest), as_real(rounds));
}

double shared_microseconds(const TileKind& kind, const Workload& work, const GemmLimits& limits,
                           Index blocks) {
  const double tiles = as_real(work_tiles(kind, work)) / limits.multiprocessors;
  return kind.speed.sharing_microseconds +
         microseconds(kind, work, mean_depth(kind, work), tiles, tiles / as_real(blocks));
}

}  // namespace yoke::detail::cuda

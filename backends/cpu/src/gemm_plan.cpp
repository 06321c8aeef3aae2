#include "gemm_plan.hpp"

#include <algorithm>
#include <limits>

#include "hardware.hpp"
#include "yoke/backends/products.hpp"

namespace yoke::detail::cpu {
namespace {

/// Below this many multiply-adds, one thread is done before a team has woken.
constexpr double least_parallel_work = 1 << 19;

/// Bounds a block's sides, and so a thread's accumulators and packed A, to under 32 MiB in all.
constexpr Index most_block_side = 1536;

/// Packing an element takes about as long as this many multiply-adds.
constexpr double packing_cost = 32;

/// `count` cut evenly into `parts`, rounded up to whole tiles.
Index even_piece(Index count, Index parts, Index tile) {
  return round_up(pieces(count, parts), tile);
}

/// Chooses the grid of blocks whose busiest thread ends first.
void choose_blocks(GemmPlan& plan, Index m, Index n, const RegisterTile& tile) {
  const Index least_down = pieces(m, most_block_side);
  const Index least_across = pieces(n, most_block_side);
  const Index most_down = std::min(least_down + plan.threads - 1, pieces(m, tile.rows));
  double best = std::numeric_limits<double>::infinity();
  for (Index down = least_down; down <= most_down; ++down) {
    // The fewest blocks across, and as many as the same number of rounds has room for.
    const Index rounds = pieces(plan.chains * down * least_across, plan.threads);
    for (const Index across : {least_across, rounds * plan.threads / (plan.chains * down)}) {
      const Index rows = even_piece(m, down, tile.rows);
      const Index columns = even_piece(n, across, tile.columns);
      const double time =
          static_cast<double>(rounds) * (static_cast<double>(rows * columns) +
                                         packing_cost * static_cast<double>(rows + columns));
      if (time < best) {
        best = time;
        plan.block_rows = rows;
        plan.block_columns = columns;
      }
    }
  }
  plan.row_blocks = pieces(m, plan.block_rows);
  plan.column_blocks = pieces(n, plan.block_columns);
}

}  // namespace

GemmPlan plan_gemm(Index m, Index n, Index k, int threads, const RegisterTile& tile) {
  GemmPlan plan{};
  const double work = static_cast<double>(m * n) * static_cast<double>(k);
  plan.threads = work < least_parallel_work ? 1 : threads;
  plan.chain = chain_length(m, n, k);
  plan.chains = pieces(k, plan.chain);
  choose_blocks(plan, m, n, tile);

  constexpr Index assumed_l2_bytes = Index{512} << 10;
  const auto l2_bytes =
      cache_bytes()[1] != 0 ? static_cast<Index>(cache_bytes()[1]) : assumed_l2_bytes;
  plan.panel_depth = pieces(plan.chain, pieces(plan.chain, tile.depth));
  // B's panel takes half of L2, and A and the accumulators stream through the rest.
  const Index tiles = l2_bytes / 2 / (plan.panel_depth * tile.columns * tile.element_bytes);
  const Index panels = pieces(plan.block_columns, std::max(tiles, Index{1}) * tile.columns);
  plan.panel_columns = even_piece(plan.block_columns, panels, tile.columns);
  return plan;
}

}  // namespace yoke::detail::cpu

#include "plan.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

namespace yoke::detail::cpu {
namespace {

// A thread's part of the workspace. They come to 30 MiB.
constexpr Index most_b_bytes = Index{2} << 20;
constexpr Index most_a_bytes = Index{8} << 20;
constexpr Index most_sums_bytes = Index{20} << 20;

/// Bounds the schedule's own memory.
constexpr Index most_section_outputs = Index{1} << 26;

constexpr Index line_elements = 16;

/// So few strips of A hardly use B twice. They read it where it lies, in no more streams than the
/// hardware's prefetcher follows.
constexpr Index few_strips = 2;
constexpr Index followed_streams = 16;

/// More strips of A than this are quicker with a packed B, even where it is compact and nearby.
constexpr Index strips_that_repay_packing = 6;

// Times in cycles, for the choice of bands and panels.
constexpr double vector_cycles = 0.5;          // One multiply-add of vectors.
constexpr double packed_byte_cycles = 0.2;     // Fetching and packing a byte of B.
constexpr double streamed_byte_cycles = 0.03;  // What prefetching does not hide of a byte of A.
constexpr double task_cycles = 600;

/// Threads run at unequal speeds, so the team ends about this much of a task after its mean.
constexpr double straggling = 0.4;

Partition cut_into_at_most(Index count, Index longest, Index grain) {
  return {ceil_div(ceil_div(count, grain), std::max(longest / grain, Index{1})), grain};
}

/// The deepest level, and the bytes of B that a task may hold.
struct Blocking {
  Index depth;
  Index panel_bytes;
};

Blocking blocking_for(const TileShape& tile, const CacheSizes& caches) {
  const auto [l1, l2, l3] = caches;
  // B's panel takes half of L2, and A and the sums stream through the rest.
  const Index panel_bytes = std::min(l2 / 2, most_b_bytes);
  // A deeper level moves the sums less often, and a wider panel moves A less often. A's strip must
  // also fit L1.
  const auto balanced = static_cast<Index>(std::sqrt(2 * panel_bytes / tile.element_bytes));
  return {std::min(balanced, l1 * 2 / 3 / (tile.rows * tile.element_bytes)), panel_bytes};
}

void cut_sections(GemmPlan& plan, const GemmShape& shape, const TileShape& tile, Index outputs,
                  Index least_columns) {
  const Index columns = std::min(round_up(shape.n, tile.columns), least_columns);
  plan.section_rows = cut_into_at_most(shape.m, outputs / columns, tile.rows);
  plan.section_columns =
      cut_into_at_most(shape.n, outputs / plan.section_rows.longest(shape.m), tile.columns);
}

/// Cuts the fewest bands and panels further, into the grid with which the team ends first.
void cut_for_team(GemmPlan& plan, Index m, Index n, Index depth, const TileShape& tile) {
  const Partition least_bands = plan.bands;
  const Partition least_panels = plan.panels;
  const Index strips = ceil_div(m, tile.rows);
  const Index tiles = ceil_div(n, tile.columns);
  const auto real = [](Index value) { return static_cast<double>(value); };
  const double a_byte_cycles = plan.shares_a ? streamed_byte_cycles : packed_byte_cycles;
  double best = std::numeric_limits<double>::infinity();
  for (const Index rounds : {1, 2, 4}) {
    const Index wanted = ceil_div(rounds * plan.threads, plan.chains);
    for (Index down = 1; down < 2 * wanted; down *= 2) {
      const Partition bands{std::clamp(std::min(down, wanted), least_bands.parts, strips),
                            tile.rows};
      const Partition panels{std::clamp(wanted / bands.parts, least_panels.parts, tiles),
                             tile.columns};
      const double rows = real(m) / real(bands.parts);
      const double columns = real(n) / real(panels.parts);
      const double task =
          task_cycles + real(depth) * (rows * columns * vector_cycles / real(tile.lanes) +
                                       real(tile.element_bytes) *
                                           (columns * packed_byte_cycles + rows * a_byte_cycles));
      const double uneven =
          real(bands.longest(m)) * real(std::min(panels.longest(n), n)) / (rows * columns);
      const Index lanes = plan.chains * bands.parts * panels.parts;
      const Index tasks = lanes * plan.levels.parts;
      // A lane's levels run one after another, so the slowest thread may set their pace.
      const double time = task * std::max({real(tasks) / plan.threads + straggling * uneven,
                                           real(ceil_div(tasks, plan.threads)),
                                           real(plan.levels.parts) * uneven * (1 + straggling)});
      if (time < best) {
        best = time;
        plan.bands = bands;
        plan.panels = panels;
      }
    }
  }
  // Below this, packing B again costs more than the balance gains.
  constexpr Index least_part_rows = 128;
  constexpr Index most_parts = 4;
  if (!plan.shares_a) return;
  plan.last_parts = std::clamp(m / plan.bands.parts / least_part_rows, Index{1}, most_parts);
}

}  // namespace

GemmPlan plan_gemm(const GemmShape& shape, int threads, const TileShape& tile,
                   const CacheSizes& caches) {
  const auto [m, n, k, a_step, b_step, native_c, reads_c] = shape;
  const Index bytes = tile.element_bytes;
  const Blocking blocking = blocking_for(tile, caches);
  GemmPlan plan{};
  plan.threads = better_alone(static_cast<double>(m * n) * static_cast<double>(k), tile, threads)
                     ? 1
                     : threads;
  plan.chain = chain_length(m, n, k);
  plan.chains = ceil_div(k, plan.chain);
  // A narrow B leaves room for deeper levels, which read A in longer runs.
  const Index room = blocking.panel_bytes / (round_up(n, tile.columns) * bytes);
  plan.levels =
      cut_into_at_most(plan.chain, std::max(blocking.depth, std::min(room, Index{1024})), 16);
  const Index depth = std::min(plan.levels.longest(plan.chain), plan.chain);
  const Index widest_panel = std::max(blocking.panel_bytes / (depth * bytes), tile.columns);

  // An operand whose steps of k lie far apart would fill only a few of a cache's sets.
  const auto is_compact = [&](Index step) {
    return step != 0 && depth * std::abs(step) * bytes <= blocking.panel_bytes / 2;
  };
  const bool packs_a = !is_compact(a_step);
  const bool readable_b = b_step != 0 && (tile.masks || n % tile.lanes == 0);
  const bool streams_b =
      readable_b && !packs_a && !is_compact(b_step) && m <= few_strips * tile.rows;
  plan.slice = streams_b ? std::min(depth, followed_streams) : depth;
  // In C, the sums of neighbouring panels would share cache lines, or lie where the hardware's
  // prefetcher takes them from the thread that writes them.
  const bool spares_c = plan.chain > plan.slice && (reads_c || plan.threads > 1);
  const bool keeps_sums = plan.chains == 1 && (!native_c || spares_c);
  const Index outputs = keeps_sums
                            ? std::min(plan.threads * most_sums_bytes / bytes, most_section_outputs)
                            : most_section_outputs;
  // B is packed once for each section down, and A, if at all, once for each section across.
  cut_sections(plan, shape, tile, outputs,
               packs_a ? static_cast<Index>(std::sqrt(outputs)) : widest_panel);
  const Index rows = plan.section_rows.longest(m);
  const Index columns = plan.section_columns.longest(n);

  const Index slot_bytes = plan.threads == 1 ? most_a_bytes : most_a_bytes / 2;
  plan.bands = cut_into_at_most(rows, packs_a ? slot_bytes / (depth * bytes) : rows, tile.rows);
  plan.panels = cut_into_at_most(columns, widest_panel, tile.columns);
  plan.last_parts = 1;
  // A band that other cores pack must leave their caches, and the team waits for it. Where a thread
  // has only a few tasks, that costs more than packing the band several times, unless C is so
  // wide that many threads would.
  constexpr Index many_columns = 640;
  const bool has_few_tasks = rows * columns * bytes <= plan.threads * blocking.panel_bytes / 2;
  plan.shares_a =
      !packs_a || a_step == 0 || plan.threads == 1 || !has_few_tasks || columns >= many_columns;
  if (plan.threads > 1) cut_for_team(plan, std::min(rows, m), std::min(columns, n), depth, tile);

  const Index band_rows = plan.bands.longest(rows);
  const Index steps = plan.levels.parts * plan.chains * plan.bands.parts;
  const Index steps_at_once = plan.threads == 1 ? 1 : ceil_div(plan.threads, plan.panels.parts) + 2;
  if (packs_a) plan.a_slots = plan.shares_a ? std::min(steps, steps_at_once) : plan.threads;
  const bool distant = rows * (k + columns) * bytes > plan.threads * blocking.panel_bytes;
  const Index most_rows_in_place = (distant ? few_strips : strips_that_repay_packing) * tile.rows;
  plan.packs_b =
      !streams_b && (!readable_b || !is_compact(b_step) || band_rows > most_rows_in_place);
  plan.distant = distant && plan.packs_b;

  plan.a_slot_size = round_up(band_rows * depth, line_elements);
  plan.b_size = plan.packs_b ? round_up(plan.panels.longest(columns) * depth, line_elements) : 0;
  const Index sums = plan.chains > 1 ? plan.chains * m * n : keeps_sums ? rows * columns : 0;
  plan.sums_size = round_up(sums, line_elements);
  return plan;
}

}  // namespace yoke::detail::cpu

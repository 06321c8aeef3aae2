#pragma once

// How a product is cut up, by the cache blocking of Goto and van de Geijn that BLIS uses too. A
// strip is their micro-panel, and a level their block of kc.
//
// C is cut into sections, so that the workspace stays bounded. A section is cut into bands of rows
// and panels of columns, and each chain of k into levels. A task is one band times one panel over
// one level. Its block of B stays in L2 while the band's strips of A stream past.

#include "../hardware.hpp"
#include "kernels.hpp"
#include "yoke/cpu/team.hpp"

namespace yoke::detail::cpu {

/// What the plan must know of a product.
struct GemmShape {
  Index m;
  Index n;
  Index k;
  Index a_step;   ///< The stride along k of an A that kernels can read where it lies, or 0.
  Index b_step;   ///< The same for B.
  bool native_c;  ///< Whether kernels can write C's rows as vectors.
  bool reads_c;
};

/// `count` items in `parts` even parts, which are cut at multiples of `grain`.
struct Partition {
  Index parts;
  Index grain;

  Share part(Index number, Index count) const { return even_share(number, parts, count, grain); }
  Index longest(Index count) const { return ceil_div(ceil_div(count, grain), parts) * grain; }
};

struct GemmPlan {
  int threads;
  Index chain;  ///< The `chain_length`.
  Index chains;
  Partition section_rows;
  Partition section_columns;
  Partition bands;
  Partition panels;
  Partition levels;
  Index
      last_parts;  ///< Of each of the last tasks, which are cut again so that threads end together.
  Index a_slots;   ///< How many packed bands of A the team keeps. 0 if A is read where it lies.
  bool shares_a;   ///< If not, each thread packs what it needs into the slot of its rank.
  bool packs_b;
  Index slice;   ///< The most steps of k that a task takes across its whole panel at once.
  bool distant;  ///< Whether tasks use `multiply_distant`.

  // The workspace, in elements. Each is a whole number of cache lines.
  Index a_slot_size;
  Index b_size;     ///< For each thread.
  Index sums_size;  ///< For raw sums that C cannot hold: those of a section, or of all the chains.

  Index workspace_size() const { return a_slots * a_slot_size + threads * b_size + sums_size; }

  Index shared_slots() const { return shares_a ? a_slots : 0; }

  /// The tasks of one level, which do not depend on each other.
  Index lanes() const { return chains * bands.parts * panels.parts; }
};

/// Whether a product is so short that one thread is done before a team would be.
inline bool better_alone(double multiply_adds, const TileShape& tile, int threads) {
  constexpr Index vectors_per_nanosecond = 10;  // A team also pays for a plan, and for moving C.
  return threads == 1 || multiply_adds < static_cast<double>(least_shared_nanoseconds(threads) *
                                                             vectors_per_nanosecond * tile.lanes);
}

GemmPlan plan_gemm(const GemmShape& shape, int threads, const TileShape& tile,
                   const CacheSizes& caches);

}  // namespace yoke::detail::cpu

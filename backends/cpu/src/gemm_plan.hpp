#pragma once

#include "yoke/core/config.hpp"

namespace yoke::detail::cpu {

/// The block of C that a micro-kernel holds in registers.
struct RegisterTile {
  Index rows;
  Index columns;
  Index depth;  ///< The most steps of k in one packed panel.
  Index element_bytes;
};

/// How a product is cut into tasks, each one block of C over one chain of k, and into panels.
struct GemmPlan {
  int threads;
  Index chain;
  Index chains;
  Index block_rows;
  Index block_columns;
  Index row_blocks;
  Index column_blocks;
  Index panel_depth;
  Index panel_columns;  ///< Of B, packed at once to stay in L2.

  Index tasks() const { return chains * row_blocks * column_blocks; }
};

GemmPlan plan_gemm(Index m, Index n, Index k, int threads, const RegisterTile& tile);

}  // namespace yoke::detail::cpu

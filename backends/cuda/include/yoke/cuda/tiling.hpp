#pragma once

// How a box is cut into blocks of threads. Grids and blocks are one-dimensional, which spares them
// CUDA's low limits in y and z, and a kernel finds its coordinates by division.

#include "yoke/core/box.hpp"
#include "yoke/core/function_ref.hpp"

namespace yoke::detail::cuda {

/// Divides numbers below 2^31 by one multiplication (Granlund and Montgomery).
struct Divider {
  Divider() = default;

  /// From 1 to 2^31 − 1.
  explicit Divider(Index by);

  /// Divides `number`, and returns the remainder.
  YOKE_FUNCTION unsigned split(unsigned& number) const {
    const auto high = static_cast<unsigned>(std::uint64_t{number} * multiplier >> 32);
    const unsigned quotient = (high + number) >> shift;
    const unsigned remainder = number - quotient * divisor;
    number = quotient;
    return remainder;
  }

  unsigned divisor;
  unsigned multiplier;
  unsigned shift;
};

/// The most indices that a thread takes along the slowest axis. That spreads the cost of starting a
/// block, and a stencil finds its last planes in the cache.
inline constexpr int most_steps = 4;

/// One launch. Along an axis it has `tiles` blocks, each of which covers `span` indices with
/// `threads` threads. What a short kernel reads comes first: each cache line of its parameters
/// that it touches makes it later.
struct Tiling {
  struct Axis {
    Index begin;
    unsigned extent;  ///< At most 2^30.
    unsigned span;
    Divider threads;
    Divider tiles;
  };

  unsigned skipped;  ///< The fastest axis starts this many indices early, to align the warps.
  unsigned reach;    ///< The indices of the slowest axis that a block covers.
  Axis axes[max_range_rank];
  unsigned blocks;
  unsigned threads;
};

/// One launch with a thread for each point. They are numbered through the blocks, so rows of any
/// length fill the warps. There are fewer than 2^31, and every index is from 0 to below that.
struct Numbering {
  struct Axis {
    unsigned begin;
    Divider extent;
  };

  unsigned count;
  Axis axes[max_range_rank];
  unsigned blocks;
  unsigned threads;
};

/// The registers of a kernel's two forms: for a Numbering, and for a Tiling.
struct Registers {
  int one_point;
  int in_steps;
};

/// Plans a box that is not empty. It calls `numbered` once or `tiled` once, or the latter more
/// often if the box is very large. `block` is all 0 unless the user chose it.
void plan_range(int multiprocessors, int rank, const Index* begin, const Index* extents,
                const Index* block, FunctionRef<Registers()> registers,
                FunctionRef<void(const Numbering&)> numbered,
                FunctionRef<void(const Tiling&)> tiled);

/// The leaves that a block of `parallel_reduce` should take, before its scratch has a say.
Index wanted_leaves(int multiprocessors, Index leaves);

/// Tiles a grid, where an index is a whole block of `items`.
void tile_grid(int rank, const Index* blocks, const Index* items,
               FunctionRef<void(const Tiling&)> launch);

}  // namespace yoke::detail::cuda

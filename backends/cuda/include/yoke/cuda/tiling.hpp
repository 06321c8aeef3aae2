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
  Axis axes[max_range_rank];
  unsigned blocks;
  unsigned threads;
};

/// A range of rank 1 so short that its launch is most of its time.
inline constexpr Index most_short_line = Index{1} << 17;

/// Tiles such a range with no planning.
inline Tiling tile_short_line(Index begin, unsigned count) {
  constexpr unsigned threads = 256;
  Tiling tiling{};
  Tiling::Axis& axis = tiling.axes[0];
  axis.begin = begin;
  axis.extent = count;
  axis.span = axis.threads.divisor = tiling.threads = threads;
  tiling.blocks = (count + threads - 1) / threads;
  return tiling;
}

/// Tiles a box that is not empty, and calls `launch` once, or more often if it is very large.
/// `block` is all 0 unless the user chose it.
void tile_range(int multiprocessors, int rank, const Index* begin, const Index* extents,
                const Index* block, FunctionRef<void(const Tiling&)> launch);

/// The same for a grid, where an index is a whole block of `items`.
void tile_grid(int rank, const Index* blocks, const Index* items,
               FunctionRef<void(const Tiling&)> launch);

}  // namespace yoke::detail::cuda

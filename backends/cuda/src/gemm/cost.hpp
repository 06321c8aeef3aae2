#pragma once

// A model of a tiled kernel's time, by which a product gets its tile.

#include "gemm/equipment.hpp"

namespace yoke::detail::cuda {

/// Fitted by least squares to timings of an H200, on random shapes with sides from 256 to 8192.
/// Only the ratios between a family's kernels matter.
struct Speed {
  double gigaflops;           ///< Of one multiprocessor, as the blocks on it become many.
  double idle_blocks;         ///< With b blocks it reaches b / (b + this) of that.
  double extra_depth;         ///< Starting and writing a tile take as long as this much more k,
  double staged_depth = 0;    ///< and this much more again if C's rows are not aligned.
  double unaligned_loss = 0;  ///< The part of the time that each slowly copied operand adds.
  double sharing_microseconds = 0;  ///< For the partial tiles of Stream-K.
};

struct TileKind {
  int rows;
  int columns;
  int chunk;  ///< It multiplies a whole number of these values of k.
  int resident_blocks;
  Index shared_bytes;
  Speed speed;
};

struct Workload {
  Index rows;
  Index columns;
  Index depth;
  Index chain_length;
  Index members;
  int slow_operands;  ///< Those of A and B that are copied element by element.
  bool staged;        ///< Whether C's rows are not aligned to packets.
};

Index work_tiles(const TileKind& kind, const Workload& work);

/// How many blocks a multiprocessor holds. It is 0 if the limits rule the kernel out.
Index resident_blocks(const TileKind& kind, const GemmLimits& limits);

/// When each work tile has one owner. Infinite if the limits rule the kernel out.
double whole_microseconds(const TileKind& kind, const Workload& work, const GemmLimits& limits);

/// When `blocks` on each multiprocessor share the work tiles out evenly.
double shared_microseconds(const TileKind& kind, const Workload& work, const GemmLimits& limits,
                           Index blocks);

}  // namespace yoke::detail::cuda

#pragma once

// Stream-K (Osama et al., arXiv 2301.03598), in its two-tile hybrid form: resident blocks share a
// product's work tiles out evenly.
//
// Blocks take whole tiles in waves. Where the last wave would be part empty, the slabs of the last
// two waves are cut into equal runs instead, so a tile may have two owners. The paper adds their
// partial sums, which would change the bits. Here the first owner sums the tile's head and hands
// the raw sums on, and the second continues the same chains from them. A block does its head first
// and its tail last, so the partial tile is there when it is needed. A block waits only for the one
// before it, which has started earlier.

#include "gemm/tile.cuh"

namespace yoke::detail::cuda {

template <class T>
struct StreamKSchedule {
  unsigned whole_tiles;
  unsigned slabs;  ///< Of a work tile.
  unsigned run;    ///< A block's slabs after the whole work tiles.
  unsigned longer_runs;
  T* partial_tiles;
  unsigned* flags;  ///< One per warp, and all 0 between kernels.
};

/// The slabs [first, end) of a work tile.
struct TileShare {
  unsigned work_tile;
  unsigned first;
  unsigned end;
};

/// This block's shares, in turn.
class StreamKShares {
 public:
  template <class T>
  __device__ explicit StreamKShares(const StreamKSchedule<T>& schedule)
      : end_(run_start(schedule, blockIdx.x + 1)) {}

  template <class T>
  __device__ bool next(const StreamKSchedule<T>& schedule, TileShare& share) {
    if (work_tile_ < schedule.whole_tiles) {
      share = {work_tile_, 0, schedule.slabs};
      work_tile_ += gridDim.x;
      return true;
    }
    const unsigned begin = run_start(schedule, blockIdx.x);
    if (end_ == begin) return false;
    const unsigned work_tile = (end_ - 1) / schedule.slabs;
    const unsigned start = work_tile * schedule.slabs;
    share = {schedule.whole_tiles + work_tile, larger(begin, start) - start, end_ - start};
    end_ = start + share.first;
    return true;
  }

 private:
  template <class T>
  __device__ static unsigned run_start(const StreamKSchedule<T>& schedule, unsigned block) {
    return block * schedule.run + smaller(block, schedule.longer_runs);
  }

  unsigned work_tile_ = blockIdx.x;
  unsigned end_;
};

/// One warp's part of the partial tile that `block` passes on.
template <class T, int Rows, int Columns>
class PartialTile {
 public:
  __device__ PartialTile(const StreamKSchedule<T>& schedule, unsigned block, int warp, int warps)
      : flag_(schedule.flags + block * warps + warp),
        values_(schedule.partial_tiles + (block * warps + warp) * (Rows * Columns * warp_size) +
                lane_id()) {}

  __device__ void pass(const T (&sums)[Rows][Columns]) const {
#pragma unroll
    for (int i = 0; i < Rows * Columns; ++i)
      values_[i * warp_size] = sums[i / Columns][i % Columns];
    __threadfence();
    __syncwarp();
    if (lane_id() == 0) *flag_ = 1;
  }

  __device__ void take(T (&sums)[Rows][Columns]) const {
    while (*flag_ == 0) {
    }
    __threadfence();
    __syncwarp();
    if (lane_id() == 0) *flag_ = 0;
#pragma unroll
    for (int i = 0; i < Rows * Columns; ++i)
      sums[i / Columns][i % Columns] = values_[i * warp_size];
  }

 private:
  volatile unsigned* flag_;
  T* values_;
};

}  // namespace yoke::detail::cuda

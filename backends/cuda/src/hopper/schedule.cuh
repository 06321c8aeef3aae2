#pragma once

// How resident blocks share a product's places out evenly, and keep its chains whole.
//
// Blocks take whole places in rounds. Where the last round would be part empty, the slabs of the
// last two rounds are cut into equal runs instead, so a place may have two owners. The first sums
// its head and passes the raw sums on as a baton, and the second continues from them. A block does
// its head first and its tail last, so the baton is there when it is needed. A block waits only for
// the one before it, which has started earlier.

#include "gemm/tile.cuh"

namespace yoke::detail::cuda {

template <class T>
struct Schedule {
  unsigned whole_places;
  unsigned slabs;  ///< Of a place.
  unsigned run;    ///< A block's slabs after the whole places.
  unsigned longer_runs;
  T* batons;
  unsigned* flags;  ///< One per warp, and all 0 between kernels.
};

/// The slabs [first, end) of a place.
struct Piece {
  unsigned place;
  unsigned first;
  unsigned end;
};

/// This block's pieces, in turn.
class Pieces {
 public:
  template <class T>
  __device__ explicit Pieces(const Schedule<T>& schedule)
      : end_(run_start(schedule, blockIdx.x + 1)) {}

  template <class T>
  __device__ bool next(const Schedule<T>& schedule, Piece& piece) {
    if (place_ < schedule.whole_places) {
      piece = {place_, 0, schedule.slabs};
      place_ += gridDim.x;
      return true;
    }
    const unsigned begin = run_start(schedule, blockIdx.x);
    if (end_ == begin) return false;
    const unsigned place = (end_ - 1) / schedule.slabs;
    const unsigned start = place * schedule.slabs;
    piece = {schedule.whole_places + place, larger(begin, start) - start, end_ - start};
    end_ = start + piece.first;
    return true;
  }

 private:
  template <class T>
  __device__ static unsigned run_start(const Schedule<T>& schedule, unsigned block) {
    return block * schedule.run + smaller(block, schedule.longer_runs);
  }

  unsigned place_ = blockIdx.x;
  unsigned end_;
};

/// One warp's part of the baton that `block` passes on.
template <class T, int Rows, int Columns>
class Baton {
 public:
  __device__ Baton(const Schedule<T>& schedule, unsigned block, int warp, int warps)
      : flag_(schedule.flags + block * warps + warp),
        values_(schedule.batons + (block * warps + warp) * (Rows * Columns * warp_size) +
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

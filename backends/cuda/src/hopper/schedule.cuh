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
  unsigned slabs;            ///< Of a work tile.
  unsigned long_tiles = 0;   ///< The shared work tiles that have so many.
  unsigned short_slabs = 0;  ///< Of those after them, which belong to a last, shorter chain.
  unsigned run = 0;          ///< A block's slabs after the whole work tiles.
  unsigned longer_runs = 0;
  T* partial_tiles = nullptr;
  unsigned* flags = nullptr;  ///< One per warp, and all 0 between kernels.
};

/// The slabs [first, end) of a work tile.
struct TileShare {
  unsigned work_tile;
  unsigned first;
  unsigned end;
  bool ends_tile;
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
      share = {work_tile_, 0, schedule.slabs, true};
      work_tile_ += gridDim.x;
      return true;
    }
    const unsigned begin = run_start(schedule, blockIdx.x);
    if (end_ == begin) return false;
    const unsigned long_end = schedule.long_tiles * schedule.slabs;
    const bool is_short = end_ > long_end;
    const unsigned slabs = is_short ? schedule.short_slabs : schedule.slabs;
    const unsigned origin = is_short ? long_end : 0;
    const unsigned tiles_before = (end_ - 1 - origin) / slabs;
    const unsigned start = origin + tiles_before * slabs;
    share = {schedule.whole_tiles + (is_short ? schedule.long_tiles : 0) + tiles_before,
             larger(begin, start) - start, end_ - start, end_ - start == slabs};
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
        packets_(reinterpret_cast<uint4*>(schedule.partial_tiles) +
                 (block * warps + warp) * (count * warp_size) + lane_id()) {}

  __device__ void pass(const T (&sums)[Rows][Columns]) const {
#pragma unroll
    for (int i = 0; i < count; ++i) {
      Packet<T> packet;
      for (int j = 0; j < width; ++j) packet.of[j] = sum_at(sums, i, j);
      uint4 words;
      memcpy(&words, &packet, sizeof words);
      __stcg(packets_ + i * warp_size, words);
    }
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
    for (int i = 0; i < count; ++i) {
      const uint4 words = __ldcg(packets_ + i * warp_size);
      Packet<T> packet;
      memcpy(&packet, &words, sizeof packet);
      for (int j = 0; j < width; ++j) sum_at(sums, i, j) = packet.of[j];
    }
  }

 private:
  static constexpr int width = packet_width<T>;
  static constexpr int count = Rows * Columns / width;

  /// Neighbouring floats change places. That steers each into a register of the other bank than the
  /// element of B that it is added from.
  template <class Sums>
  __device__ static auto& sum_at(Sums& sums, int packet, int element) {
    const int i = packet * width + (std::is_same_v<T, float> ? element ^ 1 : element);
    return sums[i / Columns][i % Columns];
  }

  volatile unsigned* flag_;
  uint4* packets_;
};

}  // namespace yoke::detail::cuda

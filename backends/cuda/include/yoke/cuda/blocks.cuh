#pragma once

// Block kernels. An item is a thread. A block is rounded up to whole warps, whose spare threads
// skip the phases but take part in barriers and shuffles.

#include "yoke/core/grid.hpp"
#include "yoke/cuda/tiling.hpp"
#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {

/// Calls `body(block's index, scratch, item's index)`.
template <int Rank, class Body>
__global__ void block_kernel(const __grid_constant__ Tiling tiling,
                             const __grid_constant__ Body body) {
  extern __shared__ __align__(scratch_alignment) std::byte block_scratch[];
  unsigned tile = blockIdx.x;
  unsigned thread = threadIdx.x;
  auto block = Indices<Rank>::all(0);
  auto item = block;
#pragma unroll
  for (int d = Rank - 1; d >= 0; --d) {
    const Tiling::Axis& axis = tiling.axes[d];
    block[d] = axis.begin + (d == 0 ? tile : axis.tiles.split(tile));
    item[d] = d == 0 ? thread : axis.threads.split(thread);
  }
  body(block, block_scratch, item);
}

template <int Rank, class Body>
void for_each_block(Queue& queue, const BlockBox<Rank>& grid, const Body& body) {
  const std::size_t bytes = grid.scratch_bytes;
  const std::size_t most =
      bytes <= plain_shared_bytes
          ? 0
          : queue.check_shared_bytes(bytes,
                                     cuda::own_shared_bytes(queue, block_kernel<Rank, Body>));
  const auto threads = static_cast<unsigned>(round_up(grid.block_size, warp_size));
  tile_grid(Rank, grid.blocks.extents.data(), grid.blocks.block.data(), [&](const Tiling& tiling) {
    cuda::launch(queue, block_kernel<Rank, Body>, {tiling.blocks, threads, bytes, most}, tiling,
                 body);
  });
}

/// Reduces the values of the first `count` threads as one leaf. Every thread calls it, and gets the
/// result.
template <class Reducer, class Value>
__device__ Value reduce_block(const Reducer& reducer, const Value& mine, int count) {
  Value* lanes = shared_values<Value, tree_lanes>();
  const auto thread = static_cast<int>(threadIdx.x);
  for (int row = 0; row * tree_lanes < count; ++row) {
    if (thread / tree_lanes == row && thread < count) {
      Value& lane = lanes[thread % tree_lanes];
      lane = reducer.combine(row == 0 ? reducer.identity() : lane, mine);
    }
    __syncthreads();
  }
  const Value total = cuda::shuffle(cuda::fold_stored_lanes(reducer, lanes, count), 0);
  __syncthreads();
  return total;
}

}  // namespace yoke::detail::cuda

#pragma once

#include "yoke/cuda/launch.cuh"
#include "yoke/cuda/tiling.hpp"

namespace yoke::detail::cuda {

/// A thread keeps its place in the faster axes, and takes a few steps along the slowest. They go to
/// neighbouring indices, or in a range of rank 1 a block's width apart.
template <int Rank, class Body>
__global__ void for_each_kernel(const __grid_constant__ Body body,
                                const __grid_constant__ Tiling tiling) {
  unsigned tile = blockIdx.x;
  unsigned thread = threadIdx.x;
  auto at = Indices<Rank>::all(0);
#pragma unroll
  for (int d = Rank - 1; d > 0; --d) {
    const Tiling::Axis& axis = tiling.axes[d];
    const unsigned offset = axis.tiles.split(tile) * axis.span + axis.threads.split(thread);
    if (offset >= axis.extent || (d == Rank - 1 && offset < tiling.skipped)) return;
    at[d] = axis.begin + offset;
  }
  const Tiling::Axis& axis = tiling.axes[0];
  const unsigned stride = Rank == 1 ? blockDim.x : 1;
  unsigned offset = tile * axis.span + thread * (Rank == 1 ? 1 : tiling.steps);
  const unsigned end = smaller(offset + tiling.steps * stride, axis.extent);
  if (Rank == 1 && offset < tiling.skipped) offset += stride;
  at[0] = axis.begin + offset;
  // The constant bound lets the compiler unroll a short body, and share its addresses.
  for (int step = 0; step < most_steps && offset < end; ++step) {
    body(at);
    offset += stride;
    at[0] += stride;
  }
}

template <int Rank, class Body>
void for_each(Queue& queue, const Box<Rank>& box, const Body& body) {
  tile_range(queue.multiprocessors(), Rank, box.begin.data(), box.extents.data(), box.block.data(),
             [&](const Tiling& tiling) {
               launch(queue, for_each_kernel<Rank, Body>, {tiling.blocks, tiling.threads}, body,
                      tiling);
             });
}

}  // namespace yoke::detail::cuda

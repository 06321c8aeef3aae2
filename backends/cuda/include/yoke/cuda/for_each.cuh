#pragma once

#include "yoke/cuda/launch.cuh"
#include "yoke/cuda/tiling.hpp"

namespace yoke::detail::cuda {

/// A thread keeps its place in the faster axes, and steps through its tile along the slowest.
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
  const unsigned start = tile * axis.span;
  const unsigned count = smaller(axis.extent - start, axis.span);
  const bool skips = Rank == 1 && start < tiling.skipped;

  // With a constant count the compiler unrolls a short body. And from rank 2 up the slowest index
  // is the same for the whole block, which leaves the threads' registers to loads in flight.
  const unsigned stride = Rank == 1 ? blockDim.x : 1;
  if (count == most_steps * stride && axis.threads.divisor == stride && !skips) {
    at[0] = axis.begin + start + (Rank == 1 ? thread : 0);
    for (int step = 0; step < most_steps; ++step, at[0] += stride) body(at);
    return;
  }
  if (skips && thread < tiling.skipped) thread += stride;
#pragma unroll 1
  for (unsigned offset = thread; offset < count; offset += axis.threads.divisor) {
    at[0] = axis.begin + start + offset;
    body(at);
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

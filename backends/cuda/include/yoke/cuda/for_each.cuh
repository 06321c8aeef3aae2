#pragma once

#include "yoke/cuda/launch.cuh"
#include "yoke/cuda/tiling.hpp"

namespace yoke::detail::cuda {

/// A thread keeps its place in the faster axes, and steps through its tile along the slowest.
template <int Rank, class Body>
__global__ void for_each_kernel(const __grid_constant__ Tiling tiling,
                                const __grid_constant__ Body body) {
  unsigned tile = blockIdx.x;
  unsigned thread = threadIdx.x;
  auto at = Indices<Rank>::all(0);
#pragma unroll
  for (int d = Rank - 1; d > 0; --d) {
    const Tiling::Axis& axis = tiling.axes[d];
    const Index offset = Index{axis.tiles.split(tile)} * axis.span + axis.threads.split(thread);
    if (offset >= axis.extent || (d == Rank - 1 && offset < tiling.skipped)) return;
    at[d] = axis.begin + offset;
  }
  const Tiling::Axis& axis = tiling.axes[0];
  const Index start = Index{tile} * axis.span;
  const auto count = static_cast<unsigned>(smaller(axis.extent - start, Index{axis.span}));
  if (Rank == 1 && tile == 0 && thread < tiling.skipped) thread += axis.threads.divisor;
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
               launch(queue, for_each_kernel<Rank, Body>, {tiling.blocks, tiling.threads}, tiling,
                      body);
             });
}

}  // namespace yoke::detail::cuda

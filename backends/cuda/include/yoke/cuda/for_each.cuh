#pragma once

#include <utility>

#include "yoke/cuda/launch.cuh"
#include "yoke/cuda/tiling.hpp"

namespace yoke::detail::cuda {

/// A thread keeps its place in the faster axes, and steps through its tile along the slowest.
template <int Rank, class Body>
__device__ __forceinline__ void visit_tile(const Tiling& tiling, const Body& body) {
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

/// A range's rank and layout, and how the file rounds, as one number. CUDA spends about 2 ns of a
/// launch on each letter of a kernel's mangled name, so that name holds little but the user's type.
static constexpr int form_of(int rank, Layout layout) {
#ifdef YOKE_KERNELS_CONTRACT
  rank += 2 * max_range_rank;
#endif
  return rank - 1 + (layout == Layout::row_major ? 0 : max_range_rank);
}

template <Layout L, class Kernel, int... D>
__device__ __forceinline__ void call_on_tile(const Tiling& tiling, const Kernel& kernel,
                                             std::integer_sequence<int, D...>) {
  constexpr int rank = sizeof...(D);
  cuda::visit_tile<rank>(tiling, [&](const Indices<rank>& at) {
    static_cast<void>(kernel(Index{at[box_dimension(D, rank, L)]}...));
  });
}

template <int Form, class Kernel>
__global__ void each(const __grid_constant__ Kernel kernel, const __grid_constant__ Tiling tiling) {
  constexpr Layout layout =
      Form / max_range_rank % 2 == 0 ? Layout::row_major : Layout::column_major;
  cuda::call_on_tile<layout>(tiling, kernel,
                             std::make_integer_sequence<int, Form % max_range_rank + 1>{});
}

/// Calls `run` with the tiling of each launch that a box takes.
template <int Rank, class Run>
void tile_box(const Queue& queue, const Box<Rank>& box, const Run& run) {
  if (Rank == 1 && box.block[0] == 0 && box.count <= most_short_line) {
    return run(tile_short_line(box.begin[0], static_cast<unsigned>(box.count)));
  }
  cuda::tile_range(queue.multiprocessors(), Rank, box.begin.data(), box.extents.data(),
                   box.block.data(), run);
}

template <int Form, int Rank, class Kernel>
void for_each(Queue& queue, const Box<Rank>& box, const Kernel& kernel) {
  cuda::tile_box(queue, box, [&](const Tiling& tiling) {
    cuda::launch(queue, each<Form, Kernel>, {tiling.blocks, tiling.threads}, kernel, tiling);
  });
}

}  // namespace yoke::detail::cuda

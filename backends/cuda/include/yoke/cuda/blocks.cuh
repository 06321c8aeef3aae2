#pragma once

// Block kernels. An item is a thread. A block is rounded up to whole warps, whose spare threads
// skip the phases but take part in barriers and shuffles.

#include <cassert>
#include <utility>

#include "yoke/core/grid.hpp"
#include "yoke/core/reducers.hpp"
#include "yoke/core/scan_order.hpp"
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

/// Reduces the terms of the first `count` threads as one leaf. Every thread calls it, and gets the
/// result.
template <class Reducer>
__device__ typename Reducer::Value reduce_block(const Reducer& reducer,
                                                const ReducerTerm<Reducer>& mine, int count) {
  using Value = typename Reducer::Value;
  Value* lanes = shared_values<Value, tree_lanes>();
  const auto thread = static_cast<int>(threadIdx.x);
  for (int row = 0; row * tree_lanes < count; ++row) {
    if (thread / tree_lanes == row && thread < count) {
      Value lane = row == 0 ? reducer.identity() : lanes[thread % tree_lanes];
      detail::take_term(reducer, lane, mine);
      lanes[thread % tree_lanes] = lane;
    }
    __syncthreads();
  }
  const Value total = cuda::shuffle(cuda::fold_stored_lanes(reducer, lanes, count), 0);
  __syncthreads();
  return total;
}

template <class Value>
struct BlockPrefix {
  Value prefix;
  Value total;
};

/// Sklansky's scan of the values of the first `count` threads. Every thread calls it. Each warp
/// scans its own values, and then, for itself, the warps' totals.
template <class Reducer, class Value>
__device__ BlockPrefix<Value> scan_block(Scan kind, const Reducer& reducer, Value mine, int count) {
  const auto lower_end = [](int place, int gap) { return (place & -gap) - 1; };
  Value* totals = shared_values<Value, max_block_size / warp_size>();
  const int lane = lane_id();
  const int warp = warp_id();
  const int warps = (count + warp_size - 1) / warp_size;
#pragma unroll
  for (int gap = 1; gap < warp_size; gap *= 2) {
    const Value lower = cuda::shuffle(mine, lower_end(lane, gap));
    if ((lane & gap) != 0) mine = reducer.combine(lower, mine);
  }
  if (lane == smaller(count - warp * warp_size, int{warp_size}) - 1) totals[warp] = mine;
  __syncthreads();

  Value through = lane < warps ? totals[lane] : reducer.identity();  // Warp `lane`.
#pragma unroll
  for (int gap = 1; gap < max_block_size / warp_size; gap *= 2) {
    if (gap >= warps) break;
    const Value lower_warps = cuda::shuffle(through, lower_end(warp, gap));
    const Value lower = cuda::shuffle(through, lower_end(lane, gap));
    if ((warp & gap) != 0) mine = reducer.combine(lower_warps, mine);
    if ((lane & gap) != 0) through = reducer.combine(lower, through);
  }
  if (kind == Scan::exclusive) {
    const Value left = cuda::shuffle(mine, lane - 1);
    const Value warps_before = cuda::shuffle(through, warp - 1);
    mine = lane > 0 ? left : (warp > 0 ? warps_before : reducer.identity());
  }
  return {mine, cuda::shuffle(through, warps - 1)};
}

#ifdef __CUDA_ARCH__

// The GPU's pass of nvcc also reads a kernel's host side, whose phases are host functions. So what
// calls a phase must be for both sides, with nvcc's check of its calls off.
#define YOKE_DETAIL_CALLS_PHASE _Pragma("nv_exec_check_disable")

/// A block's phases, as each of its threads runs them.
struct Phases {
  template <class T, int>
  struct ItemValues {
    YOKE_FUNCTION ItemValues(const T& initial, int) : mine(initial) {}

    YOKE_FUNCTION T& of(int) { return mine; }

    T mine;
  };

  YOKE_FUNCTION static int thread() { return static_cast<int>(threadIdx.x); }
  YOKE_FUNCTION static void barrier() { __syncthreads(); }

  YOKE_DETAIL_CALLS_PHASE
  template <class Phase>
  YOKE_FUNCTION static void once(const Phase& phase) {
    if (thread() == 0) phase();
  }

  YOKE_DETAIL_CALLS_PHASE
  template <int Rank, class Phase>
  YOKE_FUNCTION static void for_each(const BlockContext<Rank>& block, const Phase& phase) {
    if (thread() < block.grid.block_size) phase(block.item(block.thread, thread()));
  }

  YOKE_DETAIL_CALLS_PHASE
  template <int Rank, class Phase, int... D>
  YOKE_FUNCTION static void for_each_point(const BlockContext<Rank>&,
                                           const Extents<sizeof...(D)>& extents, Index count,
                                           const Phase& phase, std::integer_sequence<int, D...>) {
    for (unsigned number = threadIdx.x; number < static_cast<unsigned>(count);
         number += blockDim.x) {
      Indices<sizeof...(D)> at = extents;
      unsigned left = number;
      for (int d = sizeof...(D) - 1; d > 0; --d) {
        at[d] = left % static_cast<unsigned>(extents[d]);
        left /= static_cast<unsigned>(extents[d]);
      }
      at[0] = left;
      phase(static_cast<int>(at[D])...);
    }
  }

  /// All `Width` threads of a group call `task(number)` together.
  YOKE_DETAIL_CALLS_PHASE
  template <int Width, int Rank, class Task>
  YOKE_FUNCTION static void for_each_task(const BlockContext<Rank>&, int count, const Task& task) {
    for (unsigned number = threadIdx.x / Width; number < static_cast<unsigned>(count);
         number += blockDim.x / Width) {
      task(static_cast<int>(number));
    }
  }

  YOKE_DETAIL_CALLS_PHASE
  template <int Rank, class Reducer, class Phase>
  YOKE_FUNCTION static typename Reducer::Value reduce(const BlockContext<Rank>& block,
                                                      const Reducer& reducer, const Phase& phase) {
    using Term = ReducerTerm<Reducer>;
    const int size = block.grid.block_size;
    const Term mine = thread() < size ? static_cast<Term>(phase(block.item(block.thread, thread())))
                                      : unused_term(reducer);
    return cuda::reduce_block(reducer, mine, size);
  }

  YOKE_DETAIL_CALLS_PHASE
  template <int Rank, class Reducer, class Term, class Write>
  YOKE_FUNCTION static typename Reducer::Value scan(const BlockContext<Rank>& block, Scan kind,
                                                    const Reducer& reducer, const Term& term,
                                                    const Write& write) {
    const int size = block.grid.block_size;
    const Item<Rank> item = block.item(block.thread, thread());
    auto mine = reducer.identity();
    if (thread() < size) {
      detail::take_term(reducer, mine, static_cast<ReducerTerm<Reducer>>(term(item)));
    }
    const auto found = cuda::scan_block(kind, reducer, mine, size);
    if (thread() < size) write(item, detail::finish_value(reducer, found.prefix));
    barrier();
    return found.total;
  }

  /// What a spare thread holds. In a block, a plain reducer's Value needs no default constructor.
  template <class Reducer>
  YOKE_FUNCTION static ReducerTerm<Reducer> unused_term([[maybe_unused]] const Reducer& reducer) {
    if constexpr (TakesTerms<Reducer>) {
      return ReducerTerm<Reducer>();
    } else {
      return reducer.identity();
    }
  }

  template <int Rank>
  YOKE_FUNCTION static void refuse_scratch(const BlockContext<Rank>&, Index, std::size_t,
                                           std::size_t) {
    __assert_fail("the scratch was reserved with Grid::with_scratch", __FILE__, __LINE__,
                  "yoke::Block::scratch");
  }

  template <int Rank, int Count>
  YOKE_FUNCTION static void refuse_points(const BlockContext<Rank>&, const Extents<Count>&) {
    __assert_fail("there are fewer than 2^31 points", __FILE__, __LINE__, "yoke::Block::for_each");
  }
};

#endif

}  // namespace yoke::detail::cuda

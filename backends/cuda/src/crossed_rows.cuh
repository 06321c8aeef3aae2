#pragma once

// Reductions whose terms are rows that neighbour each other in memory, as a column-major matrix's
// do. Each kernel loads down the columns, and stores the value of every leaf for StoredLeaves.
// Any of them is right for any strides.
//
// Folding by halves gives the same for any rotation of the tree's lanes. So where a thread has a
// row, it numbers its lanes by their columns, and a warp keeps to few columns at a time.

#include <cuda_pipeline_primitives.h>

#include "strided_terms.cuh"

namespace yoke::detail::cuda {

/// What fits 32 KiB of shared memory.
template <class R>
inline constexpr int staged_leaves = 32 / sizeof(typename R::Element) / (R::reads_y ? 2 : 1);

struct ShortRows {
  Divider length;    ///< Of a row.
  Divider rows;      ///< The most that a block touches.
  unsigned padding;  ///< After each 32 terms. 1 where a column would else keep to a few banks.
};

/// A block copies a few leaves to shared memory, and then a warp takes each. The copies take no
/// registers, so all are in flight together.
template <class R>
__global__ void __launch_bounds__(reduce_threads)
    short_rows_kernel(const __grid_constant__ NarrowTerms<R> terms,
                      const __grid_constant__ ShortRows shape, typename R::Value* leaves) {
  using T = typename R::Element;
  constexpr unsigned staged = staged_leaves<R> * leaf_size;
  constexpr int room = staged + staged / warp_size;
  T* const x = shared_values<T, R::reads_y ? 2 * room : room>();
  T* const y = R::reads_y ? x + room : x;
  const unsigned first = blockIdx.x * staged;
  const unsigned present = smaller(static_cast<unsigned>(terms.count) - first, staged);
  unsigned row = first;
  const unsigned skipped = shape.length.split(row);

  const auto copy = [&](const auto& places_of) {
#pragma unroll 4
    for (unsigned number = threadIdx.x; number < shape.rows.divisor * shape.length.divisor;
         number += reduce_threads) {
      unsigned column = number;
      const unsigned down = shape.rows.split(column);
      const unsigned term = down * shape.length.divisor + column - skipped;
      const Places<int, 2, 1> at = places_of(row + down, column);
      const unsigned place = term + term / warp_size * shape.padding;
      if (term >= present) continue;
      __pipeline_memcpy_async(x + place, terms.x + at.of[0][0], sizeof(T));
      if (R::reads_y) __pipeline_memcpy_async(y + place, terms.y + at.of[1][0], sizeof(T));
    }
  };
  if (terms.nest.rank == 2) {
    copy([&](unsigned i, unsigned j) { return terms.nest.in_matrix(i, j); });
  } else {
    copy([&](unsigned i, unsigned j) {
      return locate<1>(terms.nest, [&](int) { return i * shape.length.divisor + j; });
    });
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();

  const int start = warp_id() * leaf_size;
  const int count = static_cast<int>(present) - start;
  if (count <= 0) return;
  const auto take = [&](typename R::Value lane, int term) {
    const int place =
        (start + term - lane_id()) / warp_size * (warp_size + shape.padding) + lane_id();
    return R::take(lane, x[place], y[place], Index{first} + start + term);
  };
  const auto value = count >= leaf_size ? reduce_leaf<tree_rows>(R{}, leaf_size, take)
                                        : reduce_leaf<1>(R{}, count, take);
  if (lane_id() == 0) leaves[(first + start) / leaf_size] = value;
}

/// An item is a run of the leaves that start in one row. A warp's threads have neighbouring rows.
struct LongRuns {
  Divider length;  ///< Of a row.
  Divider band;    ///< The rows whose items come together.
  Divider runs;    ///< In a row.
  int leaves;      ///< In a run. Where a leaf is longer than a row, each is an item.

  /// The first term of an item. It is `count` or more if there is none.
  __device__ Index first_term(unsigned item, Index count) const {
    if (length.divisor <= leaf_size) return Index{item} * leaf_size;
    const unsigned member = band.split(item);
    const unsigned run = runs.split(item);
    const Index start = (Index{item} * band.divisor + member) * length.divisor;
    const Index first = round_up(start, leaf_size) + Index{run} * leaves * leaf_size;
    return first < start + length.divisor ? first : count;
  }
};

/// For runs of one leaf. Warp w takes the lanes that equal w modulo 8, which form a subtree.
template <class R>
__global__ void __launch_bounds__(reduce_threads, resident_reduce_blocks<typename R::Value>)
    long_rows_kernel(const __grid_constant__ NarrowTerms<R> terms,
                     const __grid_constant__ LongRuns rows, typename R::Value* leaves) {
  using Value = typename R::Value;
  constexpr int together = larger(NarrowTerms<R>::batch / tree_rows, 1);
  constexpr int apart = tree_lanes / together;
  const Index first = rows.first_term(blockIdx.x * warp_size + lane_id(), terms.count);
  const auto count =
      static_cast<int>(larger(smaller(terms.count - first, Index{leaf_size}), Index{0}));
  auto row = static_cast<unsigned>(first);
  const unsigned column = rows.length.split(row);

  Value* const subtrees = shared_values<Value, reduce_threads>();
  subtrees[lane_id() * reduce_warps + warp_id()] =
      fold_lanes<reduce_warps, R, apart>(warp_id(), [&](int lane) {
        const auto term = [&](int k) {
          return static_cast<int>((lane - column) % apart) + k * apart;
        };
        const auto loaded = terms.template load<together * tree_rows>(first, count, term);
        Value lanes[together];
        for (Value& value : lanes) value = R::identity();
#pragma unroll
        for (int k = 0; k < together * tree_rows; ++k) {
          Value& value = lanes[k % together];
          if (term(k) < count) value = R::take(value, loaded.x[k], loaded.y[k], first + term(k));
        }
        return together == 1 ? lanes[0] : R::combine(lanes[0], lanes[together - 1]);
      });
  __syncthreads();
  if (warp_id() == 0 && count > 0) {
    leaves[first / leaf_size] =
        fold_by_halves(R{}, subtrees + lane_id() * reduce_warps, reduce_warps);
  }
}

inline constexpr int lane_parts = tree_lanes / reduce_warps;

template <class Value>
inline constexpr int most_run_leaves = sizeof(Value) <= 8 ? reduce_warps : reduce_warps / 2;

/// For rows whose leaves start in different columns. A thread takes one lane through a run, in
/// windows of 1,024 columns. A leaf starts in one window and ends in the next, so only a run's two
/// ends are read twice. Block (i, p) takes the lanes that equal p modulo 16, and stores that
/// subtree's values in part p of `parts`.
template <class R>
__global__ void __launch_bounds__(reduce_threads, resident_reduce_blocks<typename R::Value>)
    skewed_rows_kernel(const __grid_constant__ NarrowTerms<R> terms,
                       const __grid_constant__ LongRuns rows, typename R::Value* parts) {
  using Value = typename R::Value;
  constexpr int windows = larger(NarrowTerms<R>::batch / tree_rows, 1);  // Loaded together.
  const Index first = rows.first_term(blockIdx.x * warp_size + lane_id(), terms.count);
  auto row = static_cast<unsigned>(first);
  const unsigned column = rows.length.split(row);
  const Index end = smaller(round_up(first - column + rows.length.divisor, leaf_size), terms.count);
  const auto count =
      static_cast<int>(larger(smaller(end - first, Index{rows.leaves} * leaf_size), Index{0}));
  const int lane = static_cast<int>(blockIdx.y) + warp_id() * lane_parts;

  Value* const mine = shared_values<Value, most_run_leaves<Value> * reduce_threads>() + lane_id();
  Value value = R::identity();
  int start = lane - static_cast<int>(column % leaf_size);
  int leaf = start + leaf_size < tree_lanes ? -2 : -1;  // That which ends in the window.
#pragma unroll 1
  for (; leaf * leaf_size < count; start += windows * leaf_size) {
    const auto term = [&](int k) { return start + k * tree_lanes; };
    const auto loaded = terms.template load<windows * tree_rows>(first, count, term);
#pragma unroll
    for (int window = 0; window < windows; ++window, ++leaf) {
      Value ended = value;
#pragma unroll
      for (int k = window * tree_rows; k < (window + 1) * tree_rows; ++k) {
        if (term(k % tree_rows) % unsigned{leaf_size} < tree_lanes) {
          ended = value;
          value = R::identity();
        }
        // A zero in place of a missing term changes nothing.
        value = R::take(value, loaded.x[k], loaded.y[k], first + term(k));
      }
      if (leaf >= 0 && leaf < most_run_leaves<Value>)
        mine[leaf * reduce_threads + warp_id() * warp_size] = ended;
    }
  }
  __syncthreads();
  if (warp_id() * leaf_size >= count) return;
  Value lanes[reduce_warps];
  for (int i = 0; i < reduce_warps; ++i)
    lanes[i] = mine[warp_id() * reduce_threads + i * warp_size];
  parts[blockIdx.y * ceil_div(terms.count, leaf_size) + first / leaf_size + warp_id()] =
      fold_by_halves(R{}, lanes, reduce_warps);
}

/// Folds each leaf's parts into the first.
template <class R>
__global__ void __launch_bounds__(reduce_threads)
    fold_parts_kernel(typename R::Value* parts, Index leaves) {
  const Index leaf = Index{blockIdx.x} * reduce_threads + threadIdx.x;
  await_earlier_kernel();
  if (leaf >= leaves) return;
  typename R::Value values[lane_parts];
  for (int part = 0; part < lane_parts; ++part) values[part] = parts[part * leaves + leaf];
  parts[leaf] = fold_by_halves(R{}, values, lane_parts);
}

/// The top of the tree, from its leaves' values. An aligned run of them is a subtree, so a warp
/// combines 1,024 pairwise where it would reduce a leaf.
template <class R>
struct StoredLeaves {
  using Value = typename R::Value;

  static constexpr bool writes = false;

  R reducer;
  Index count;
  const Value* values;

  __device__ Value leaf(Index first, int leaves) const {
    constexpr int run = sizeof(Value) <= 8 ? 16 : values_per_thread;
    constexpr int round_size = run * warp_size;
    return combine_leaves(
        reducer, static_cast<unsigned>(ceil_div(leaves, round_size)), [&](unsigned round) {
          const Value* const mine = values + first + Index{round} * round_size;
          const int present =
              smaller(leaves - static_cast<int>(round) * round_size, int{round_size});
          const Value value =
              combine_run<run>(reducer, lane_id() * run, present, [&](int i) { return mine[i]; });
          return combine_threads(reducer, value, static_cast<int>(ceil_div(present, run)));
        });
  }

  __device__ static ResultOf<R> finish(Value total) { return R::finish(total); }
};

}  // namespace yoke::detail::cuda

#pragma once

// `parallel_reduce`. A kernel's terms may be costly, and its stores keep its loads from
// overlapping, so each of the tree's 128 lanes gets a thread of its own. A block sums the lanes of
// up to four leaves into shared memory, and then each warp folds one. A value too large for that
// goes to the built-in operations' kernel, where a warp takes a leaf. `ExactSum` has its own.

#include "yoke/core/reducers.hpp"
#include "yoke/cuda/exact_sum.cuh"
#include "yoke/cuda/reduce.cuh"
#include "yoke/cuda/tiling.hpp"

namespace yoke::detail::cuda {

inline constexpr int round_leaves = tree_lanes / warp_size;
inline constexpr std::size_t most_lane_value_bytes = 64;

template <int Rank, class Reducer, class Body>
struct RangeTerms {
  using Value = typename Reducer::Value;

  static constexpr bool writes = true;
  static constexpr int batch = 8;
  static constexpr int resident_blocks = 2;
  static constexpr bool is_short = false;
  static constexpr int leaves_at_once = Rank < 3 ? 2 : 1;

  Reducer reducer;
  Body body;
  Box<Rank> box;
  Index count;
  bool narrow;  ///< Whether the dividers are set, and serve every term.
  bool small;   ///< Whether, besides, every index is from 0 to 2^30.
  Divider dividers[Rank];
  Divider plane;  ///< By the points of the two fastest axes.

  /// 128 terms, as a distance along each axis. All but the slowest are less their extent, and all
  /// but the fastest have a carry added: a Cursor takes back what did not happen.
  int row_steps[Rank];

  __device__ Indices<Rank> narrow_point(Index term) const {
    auto left = static_cast<unsigned>(term);
    Indices<Rank> at = box.begin;
#pragma unroll
    for (int d = Rank - 1; d >= 0; --d) at[d] += d > 0 ? dividers[d].split(left) : left;
    return at;
  }

  /// A `small` point that goes down a lane. It works in 32 bits and carries in place of dividing,
  /// since memory leaves time for few instructions per term.
  struct Cursor {
    int offsets[Rank];

    __device__ Cursor(const RangeTerms& terms, Index first) {
      const Indices<Rank> point = terms.narrow_point(first + threadIdx.x);
      for (int d = 0; d < Rank; ++d) offsets[d] = static_cast<int>(point[d] - terms.box.begin[d]);
    }

    /// Moves along the axes from `Slowest` on. The others' indices are those of `point`.
    template <int Slowest>
    __device__ Indices<Rank> next(const RangeTerms& terms, Indices<Rank> point) {
      int borrow = 0;  // 0 or −1.
#pragma unroll
      for (int d = Rank - 1; d >= Slowest; --d) {
        point[d] = static_cast<unsigned>(terms.box.begin[d]) + static_cast<unsigned>(offsets[d]);
        offsets[d] += terms.row_steps[d] + borrow;
        borrow = offsets[d] >> 31;
        if (d > Slowest) {
          offsets[d] -= borrow * static_cast<int>(terms.dividers[d].divisor);
        } else if (d > 0) {
          offsets[d] += static_cast<int>(terms.dividers[d].divisor);
        }
      }
      return point;
    }
  };

  __device__ ReducerTerm<Reducer> term(Index number) const {
    return body(Rank > 1 && narrow ? narrow_point(number) : box.point(number));
  }

  __device__ void take(Value& lane, Index number) const {
    detail::take_term(reducer, lane, term(number));
  }

  /// Whether the leaf that starts at term `first` lies in one plane of the two fastest axes.
  __device__ bool is_in_plane(Index first) const {
    auto number = static_cast<unsigned>(first);
    return plane.divisor - plane.split(number) >= leaf_size;
  }

  /// This thread's lane of the leaf that starts at term `first`.
  __device__ Value lane(Index first) const {
    Value value = reducer.identity();
    const Index mine = first + threadIdx.x;
    const bool quick = count - first >= leaf_size && (Rank == 1 || small);
    if (quick && (Rank < 3 || is_in_plane(first))) {
      // The slower indices are the same for the whole block, and so is their part of an address.
      const Indices<Rank> corner = narrow_point(first);
      Cursor cursor(*this, first);
#pragma unroll
      for (int row = 0; row < tree_rows; ++row) {
        detail::take_term(
            reducer, value,
            body.prepared(Rank == 1 ? box.point(mine + Index{row} * tree_lanes)
                                    : cursor.template next<larger(Rank - 2, 0)>(*this, corner)));
      }
    } else if (quick) {
      Cursor cursor(*this, first);
#pragma unroll 4
      for (int row = 0; row < tree_rows; ++row) {
        detail::take_term(reducer, value, body.prepared(cursor.template next<0>(*this, box.begin)));
      }
    } else {
#pragma unroll 1
      for (int row = 0; row < tree_rows && Index{row} * tree_lanes < count - mine; ++row) {
        take(value, mine + Index{row} * tree_lanes);
      }
    }
    return value;
  }

  __device__ Value leaf(Index first, int terms) const {
    return cuda::reduce_leaf<1>(reducer, terms,
                                [&](Value& value, int term) { take(value, first + term); });
  }

  __device__ ReducerResult<Reducer> finish(const Value& total) const {
    return detail::finish_value(reducer, total);
  }
};

template <class Terms>
__global__ void __launch_bounds__(tree_lanes)
    reduce_range_kernel(const __grid_constant__ Terms terms, Index leaves_per_block,
                        ReductionScratch scratch, Destination destination) {
  using Value = typename Terms::Value;
  const auto& reducer = terms.reducer;
  Value* lanes = shared_values<Value, round_leaves*(tree_lanes + 1)>();
  Value* totals = lanes + round_leaves * tree_lanes;
  const Index block_first = blockIdx.x * leaves_per_block;
  const Index leaves = smaller(ceil_div(terms.count, leaf_size) - block_first, leaves_per_block);

  terms.body.prepare();

  // Every warp follows the rounds, so that all reach the barriers.
  Value value = cuda::combine_leaves(
      reducer, static_cast<unsigned>(ceil_div(leaves, round_leaves)), [&](unsigned round) {
        const Index done = Index{round} * round_leaves;
        const auto count = static_cast<int>(smaller(leaves - done, Index{round_leaves}));
#pragma unroll(Terms::leaves_at_once)
        for (int leaf = 0; leaf < count; ++leaf) {
          lanes[leaf * tree_lanes + threadIdx.x] =
              terms.lane((block_first + done + leaf) * leaf_size);
        }
        __syncthreads();
        if (warp_id() < count) {
          const Value total =
              cuda::fold_stored_lanes(reducer, lanes + warp_id() * tree_lanes, tree_lanes);
          if (lane_id() == 0) totals[warp_id()] = total;
        }
        __syncthreads();
        return cuda::combine_run<round_leaves>(reducer, 0, count,
                                               [&](int leaf) { return totals[leaf]; });
      });
  if (warp_id() == 0 && cuda::combine_blocks(reducer, value, scratch) && lane_id() == 0) {
    destination.deliver(terms.finish(value));
  }
}

/// The result goes to the host variable `result` if `to_caller` is set, and else to that address.
template <int Rank, class Reducer, class Body>
void reduce(Queue& queue, const Box<Rank>& box, const Reducer& reducer, const Body& body,
            void* result, bool to_caller) {
  using Terms = RangeTerms<Rank, Reducer, Body>;
  using Value = typename Reducer::Value;
  const bool narrow = box.count > 0 && box.count <= most_grid_x;
  Terms terms{reducer, body, box, box.count, narrow, narrow, {}, {}, {}};
  if constexpr (Rank > 2) {
    if (narrow) terms.plane = Divider(box.extents[Rank - 1] * box.extents[Rank - 2]);
  }
  unsigned step = tree_lanes;
  for (int d = Rank - 1; d >= 0 && narrow; --d) {
    terms.dividers[d] = Divider(box.extents[d]);
    terms.row_steps[d] = static_cast<int>(terms.dividers[d].split(step) -
                                          (d > 0 ? box.extents[d] : 0) + (d < Rank - 1 ? 1 : 0));
    terms.small =
        terms.small && box.begin[d] >= 0 && box.begin[d] <= most_grid_x / 2 - box.extents[d];
  }

  cuda::send_result<ReducerResult<Reducer>>(queue, result, to_caller, [&](Destination destination) {
    if constexpr (is_exact_sum<Reducer>) {
      cuda::launch_exact_sum(queue, terms, Real<ReducerResult<Reducer>>, destination);
    } else if constexpr (sizeof(Value) > most_lane_value_bytes) {
      cuda::launch_reduction(queue, terms, destination);
    } else {
      const Index leaves = larger(ceil_div(box.count, leaf_size), Index{1});
      const Index leaves_per_block =
          block_leaves<Value>(queue, leaves, wanted_leaves(queue.multiprocessors(), leaves), 1);
      cuda::launch(queue, reduce_range_kernel<Terms>,
                   linear_shape(ceil_div(leaves, leaves_per_block), tree_lanes), terms,
                   leaves_per_block, queue.reduction_scratch(), destination);
    }
  });
}

}  // namespace yoke::detail::cuda

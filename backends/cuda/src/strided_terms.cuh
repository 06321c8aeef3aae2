#pragma once

// Reductions over a narrow loop nest. Any of these ways is right for any strides. They differ in
// which terms a warp loads together, and so in which layout they read whole cache lines.

#include "leaves.cuh"
#include "narrow_nest.cuh"
#include "yoke/cuda/reduce.cuh"

namespace yoke::detail::cuda {

template <class R>
struct NarrowTerms {
  using T = typename R::Element;
  using Value = typename R::Value;

  static constexpr bool writes = false;

  /// A thread keeps 64 bytes in flight.
  static constexpr int batch = 64 / sizeof(T) / (R::reads_y ? 2 : 1);

  R reducer;
  Index count;
  const T* x;
  const T* y;
  NarrowNest<2> nest;

  template <int Count>
  struct Loaded {
    T x[Count];
    T y[Count];
  };

  /// Terms `first + term(k)` of a leaf of `terms`. A zero stands for one that it lacks.
  template <int Count, class Term>
  __device__ Loaded<Count> load(Index first, int terms, const Term& term) const {
    const auto places = locate<Count>(nest, [&](int k) { return first + term(k); });
    Loaded<Count> loaded{};
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      if (static_cast<unsigned>(term(k)) >= static_cast<unsigned>(terms)) continue;
      loaded.x[k] = x[places.of[0][k]];
      if (R::reads_y) loaded.y[k] = y[places.of[1][k]];
    }
    return loaded;
  }

  /// A warp loads neighbouring terms.
  __device__ Value leaf(Index first, int terms) const {
    using Lanes = ThreadLanes<Value, 1>;
    Lanes lanes(R::identity());
#pragma unroll 1
    for (int start = lane_id(); start < terms; start += batch * warp_size) {
      const auto term = [&](int k) { return start + k * warp_size; };
      const auto loaded = load<batch>(first, terms, term);
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        Value& lane = lanes.of[k % Lanes::packets][0];
        if (term(k) < terms)
          lane = take_quickly<R>(lane, loaded.x[k], loaded.y[k], first + term(k));
      }
    }
    __syncwarp();
    return lanes.fold(reducer);
  }

  __device__ static ResultOf<R> finish(Value total) { return R::finish(total); }
};

/// Short rows that neighbour each other in memory. A warp loads a part of its leaf down the
/// columns, and hands the terms to their lanes through shared memory.
template <class R>
struct ShortCrossedRows : NarrowTerms<R> {
  using typename NarrowTerms<R>::T;
  using typename NarrowTerms<R>::Value;

  /// The terms that go through shared memory at a time, and the loads that registers have room for.
  static constexpr int part = 2 * NarrowTerms<R>::batch * warp_size;
  static constexpr int batch = smaller(NarrowTerms<R>::batch, 8);

  Divider length;  ///< Of a row.
  Divider rows;    ///< The most that a part touches.

  __device__ Value leaf(Index first, int terms) const {
    constexpr int pitch = part + part / warp_size;
    constexpr int operands = R::reads_y ? 2 : 1;
    T* const shared =
        shared_values<T, reduce_warps * operands * pitch>() + warp_id() * operands * pitch;
    const auto padded = [](int term) { return term + term / warp_size; };
    using Lanes = ThreadLanes<Value, 1>;
    Lanes lanes(R::identity());
#pragma unroll 1
    for (int done = 0; done < terms; done += part) {
      const int present = smaller(terms - done, int{part});
      auto row = static_cast<unsigned>(first + done);
      const auto skipped = static_cast<int>(length.split(row));
#pragma unroll 1
      for (unsigned start = lane_id(); start < rows.divisor * length.divisor;
           start += batch * warp_size) {
        const auto term = [&](int k) {
          unsigned column = start + k * warp_size;
          const unsigned place = rows.split(column) * length.divisor + column;
          return column < length.divisor ? static_cast<int>(place) - skipped : -1;
        };
        const auto loaded = this->template load<batch>(first + done, present, term);
#pragma unroll
        for (int k = 0; k < batch; ++k) {
          if (static_cast<unsigned>(term(k)) >= static_cast<unsigned>(present)) continue;
          shared[padded(term(k))] = loaded.x[k];
          if (R::reads_y) shared[pitch + padded(term(k))] = loaded.y[k];
        }
      }
      __syncwarp();
#pragma unroll 8
      for (int k = 0; k < part / warp_size; ++k) {
        const int term = lane_id() + k * warp_size;
        if (term >= present) continue;
        Value& lane = lanes.of[k % Lanes::packets][0];
        lane = R::take(lane, shared[padded(term)], shared[(operands - 1) * pitch + padded(term)],
                       first + done + term);
      }
      __syncwarp();
    }
    return lanes.fold(this->reducer);
  }
};

/// Long rows that neighbour each other in memory. A thread of each of a block's warps works on one
/// leaf, and a warp's threads have leaves of neighbouring rows.
struct LongCrossedRows {
  Divider length;   ///< Of a row.
  Divider band;     ///< The rows whose leaves come together.
  Divider windows;  ///< The most leaves that start in a row. 1 if a leaf is longer than a row.

  /// The first term of an item's leaf. It is `count` or more if there is none.
  __device__ Index first_term(unsigned item, Index count) const {
    if (length.divisor <= leaf_size) return Index{item} * leaf_size;
    const unsigned member = band.split(item);
    const unsigned window = windows.split(item);
    const Index start = (Index{item} * band.divisor + member) * length.divisor;
    const Index first = round_up(start, leaf_size) + Index{window} * leaf_size;
    return first < start + length.divisor ? first : count;
  }
};

/// Stores each leaf's value. Folding by halves gives the same for any rotation of the tree's lanes,
/// so each thread numbers them by their columns, and a warp loads from few of those at a time. Warp
/// w takes the lanes that equal w modulo 8, which form a subtree.
template <class R>
__global__ void __launch_bounds__(reduce_threads, resident_reduce_blocks<typename R::Value>)
    long_rows_kernel(const __grid_constant__ NarrowTerms<R> terms,
                     const __grid_constant__ LongCrossedRows rows, typename R::Value* leaves) {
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

#pragma once

// The reduction tree inside one warp, for values of any trivially copyable type.

#include <cstring>
#include <type_traits>

#include "yoke/core/tree.hpp"
#include "yoke/cuda/launch.cuh"

namespace yoke::detail::cuda {

__device__ inline int lane_id() { return static_cast<int>(threadIdx.x % warp_size); }
__device__ inline int warp_id() { return static_cast<int>(threadIdx.x / warp_size); }

/// Uninitialised shared memory. Calls with the same arguments give the same memory.
template <class Value, int Count>
__device__ Value* shared_values() {
  alignas(larger(alignof(Value), std::size_t{16}))
      __shared__ unsigned char storage[Count * sizeof(Value)];
  return reinterpret_cast<Value*>(storage);
}

/// The value that lane `source` holds, among the `Width` in `lanes`.
template <int Width = warp_size, class Value>
__device__ Value shuffle(Value value, int source, unsigned lanes = whole_warp) {
  constexpr int count = (sizeof(Value) + 3) / 4;
  unsigned words[count] = {};
  ::memcpy(words, &value, sizeof(Value));
#pragma unroll 8
  for (int i = 0; i < count; ++i) words[i] = __shfl_sync(lanes, words[i], source, Width);
  ::memcpy(static_cast<void*>(&value), words, sizeof(Value));
  return value;
}

/// A thread's four tree lanes, as packets of `Width` neighbours: thread t's packet p starts at tree
/// lane (32p + t)·Width.
template <class Value, int Width>
struct ThreadLanes {
  static constexpr int packets = tree_lanes / warp_size / Width;

  Value of[packets][Width];

  __device__ explicit ThreadLanes(const Value& identity) {
    for (auto& packet : of) {
      for (Value& lane : packet) lane = identity;
    }
  }

  /// The place in its leaf of the term for `of[packet][0]`.
  __device__ static int term(int row, int packet) {
    return row * tree_lanes + (packet * warp_size + lane_id()) * Width;
  }

  /// Folds the warp's 128 lanes by halves. Thread 0 gets the result.
  template <class Reducer>
  __device__ Value fold(const Reducer& reducer) {
#pragma unroll
    for (int half = packets / 2; half > 0; half /= 2) {
#pragma unroll
      for (int i = 0; i < half * Width; ++i) {
        Value& low = of[i / Width][i % Width];
        low = reducer.combine(low, of[i / Width + half][i % Width]);
      }
    }
    // While a thread holds several lanes, partners split them: each folds half, with half the
    // shuffles. The lanes of a packet end up in threads 16 and 8 apart, and fold last.
    Value(&mine)[Width] = of[0];
#pragma unroll
    for (int gap = warp_size / 2, half = Width / 2; gap > 0; gap /= 2, half /= 2) {
      const int partner = lane_id() ^ gap;
      if (half == 0) mine[0] = reducer.combine(mine[0], cuda::shuffle(mine[0], partner));
      const bool upper = (lane_id() & gap) != 0;
#pragma unroll
      for (int i = 0; i < half; ++i) {
        // Copies, since a choice between two elements could put the array on the stack.
        const Value low = mine[i];
        const Value high = mine[i + half];
        mine[i] = reducer.combine(upper ? high : low, cuda::shuffle(upper ? low : high, partner));
      }
    }
#pragma unroll
    for (int gap = warp_size / 2, half = Width / 2; half > 0; gap /= 2, half /= 2) {
      mine[0] = reducer.combine(mine[0], cuda::shuffle(mine[0], lane_id() ^ gap));
    }
    return mine[0];
  }
};

/// Reduces a leaf of `count` terms, one `take(lane, term)` at a time, which changes the lane in
/// place or returns the new one. Thread 0 gets the result. `Unroll` rows are in flight at once.
template <int Unroll, int Width = 1, class Reducer, class Take>
__device__ typename Reducer::Value reduce_leaf(const Reducer& reducer, int count,
                                               const Take& take) {
  using Lanes = ThreadLanes<typename Reducer::Value, Width>;
  Lanes lanes(reducer.identity());
#pragma unroll Unroll
  for (int row = 0; row < tree_rows; ++row) {
#pragma unroll
    for (int i = 0; i < Lanes::packets * Width; ++i) {
      const int term = Lanes::term(row, i / Width) + i % Width;
      auto& lane = lanes.of[i / Width][i % Width];
      if constexpr (std::is_void_v<decltype(take(lane, term))>) {
        if (term < count) take(lane, term);
      } else {
        if (term < count) lane = take(lane, term);
      }
    }
  }
  return lanes.fold(reducer);
}

/// Folds 128 lanes in memory, of which the first `count` are set. Thread 0 gets the result.
template <class Reducer, class Value>
__device__ Value fold_stored_lanes(const Reducer& reducer, const Value* stored, int count) {
  using Lanes = ThreadLanes<Value, 1>;
  Lanes lanes(reducer.identity());
#pragma unroll
  for (int packet = 0; packet < Lanes::packets; ++packet) {
    if (Lanes::term(0, packet) < count) lanes.of[packet][0] = stored[Lanes::term(0, packet)];
  }
  return lanes.fold(reducer);
}

/// Combines pairwise the values of the first `count` threads. Thread 0 gets the result.
template <class Reducer, class Value>
__device__ Value combine_threads(const Reducer& reducer, Value value, int count) {
  for (int gap = 1; gap < count; gap *= 2) {
    const Value right = cuda::shuffle(value, lane_id() + gap);
    if (lane_id() + gap < count) value = reducer.combine(value, right);
  }
  return value;
}

/// Combines pairwise `load(first)` to `load(first + Count - 1)`, as far as they are below `end`.
template <int Count, class Reducer, class Load>
__device__ typename Reducer::Value combine_run(const Reducer& reducer, int first, int end,
                                               const Load& load) {
  typename Reducer::Value values[Count];
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    values[i] = first + i < end ? load(first + i) : reducer.identity();
  }
#pragma unroll
  for (int gap = 1; gap < Count; gap *= 2) {
#pragma unroll
    for (int i = 0; i < Count; i += 2 * gap) {
      if (first + i + gap < end) values[i] = reducer.combine(values[i], values[i + gap]);
    }
  }
  return values[0];
}

}  // namespace yoke::detail::cuda

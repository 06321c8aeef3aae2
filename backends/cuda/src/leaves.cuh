#pragma once

// A warp's reduction of one leaf that lies in memory. `R` is one of the built-in reductions, and
// `first` is the index of the leaf's first term.

#include "packet.cuh"
#include "yoke/backends/reductions.hpp"
#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {

/// `R::take`, with the instructions that a GPU has for an extreme. They follow the same rules, and
/// leave time to keep up with memory.
template <class R, class T>
__device__ typename R::Value take_quickly(typename R::Value lane, T x, T y, Index index) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  constexpr bool least = std::is_same_v<R, MinimumOf<T>>;
  constexpr bool of_sizes = std::is_same_v<R, NormMaxOf<T>>;
  if constexpr (least || of_sizes || std::is_same_v<R, MaximumOf<T>>) {
    if (of_sizes) x = magnitude(x);
    if constexpr (std::is_same_v<T, float> && least) {
      asm("min.NaN.f32 %0, %0, %1;" : "+f"(lane) : "f"(x));
    } else if constexpr (std::is_same_v<T, float>) {
      asm("max.NaN.f32 %0, %0, %1;" : "+f"(lane) : "f"(x));
    } else {
      const double extreme = least ? fmin(lane, x) : fmax(lane, x);
      const bool unordered = is_nan(lane) | is_nan(x);
      lane = __hiloint2double(unordered ? 0x7ff80000 : __double2hiint(extreme),
                              __double2loint(extreme));
    }
    return lane;
  } else
#endif
    return R::take(lane, x, y, index);
}

/// x and y are dense and start on a packet boundary.
template <class R, class T>
__device__ typename R::Value packed_leaf(const T* x, const T* y, Index first, int count) {
  constexpr int width = packet_width<T>;
  using Value = typename R::Value;
  if (count < leaf_size) {
    return reduce_leaf<1, width>(R{}, count, [&](Value lane, int term) {
      return R::take(lane, x[term], R::reads_y ? y[term] : T{}, first + term);
    });
  }
  // A batch of rows is loaded before any is used: 128 bytes in flight per thread.
  using Lanes = ThreadLanes<Value, width>;
  constexpr int batch = 8 / (R::reads_y ? 2 : 1);
  Lanes lanes(R::identity());
#pragma unroll 1
  for (int start = 0; start < tree_rows * Lanes::packets; start += batch) {
    const auto term = [&](int i) {
      return Lanes::term(start / Lanes::packets + i / Lanes::packets, i % Lanes::packets);
    };
    Packet<T> xs[batch];
    Packet<T> ys[batch] = {};
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      xs[i] = load_packet<width>(x + term(i));
      if (R::reads_y) ys[i] = load_packet<width>(y + term(i));
    }
#pragma unroll
    for (int i = 0; i < batch * width; ++i) {
      const int packet = i / width;
      const int j = i % width;
      // Any order finds the same index, and one lane takes the fewest registers.
      constexpr bool one_lane = std::is_same_v<R, ArgmaxAbsOf<T>>;
      Value& lane = one_lane ? lanes.of[0][0] : lanes.of[packet % Lanes::packets][j];
      lane = take_quickly<R>(lane, xs[packet].of[j], ys[packet].of[j], first + term(packet) + j);
    }
  }
  return lanes.fold(R{});
}

template <class R, class T>
__device__ typename R::Value strided_leaf(const T* x, Index x_stride, const T* y, Index y_stride,
                                          Index first, int count) {
  const auto take = [&](typename R::Value lane, int term) {
    return R::take(lane, x[term * x_stride], R::reads_y ? y[term * y_stride] : T{}, first + term);
  };
  return count == leaf_size ? reduce_leaf<4>(R{}, leaf_size, take)
                            : reduce_leaf<1>(R{}, count, take);
}

/// Folds by halves the tree lanes `first`, `first + Step` and so on below `End`, depth first, so
/// that only one value per level is alive. The loop over the two halves stays rolled, to keep the
/// code small.
template <int Step, class Add, int End = tree_lanes, class Lane>
__device__ typename Add::Value fold_lanes(int first, const Lane& lane) {
  if constexpr (Step == End) {
    return lane(first);
  } else {
    typename Add::Value total{};
#pragma unroll 1
    for (int half = 0; half < 2; ++half) {
      const auto part = fold_lanes<2 * Step, Add, End>(first + half * Step, lane);
      total = half == 0 ? part : Add::combine(total, part);
    }
    return total;
  }
}

}  // namespace yoke::detail::cuda

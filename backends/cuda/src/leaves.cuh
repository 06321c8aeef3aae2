#pragma once

// A warp's reduction of one leaf that lies in memory. `R` is one of the built-in reductions, and
// `first` is the index of the leaf's first term.

#include "packet.cuh"
#include "yoke/backends/reductions.hpp"
#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {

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
      Value& lane = lanes.of[packet % Lanes::packets][j];
      lane = R::take(lane, xs[packet].of[j], ys[packet].of[j], first + term(packet) + j);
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

}  // namespace yoke::detail::cuda

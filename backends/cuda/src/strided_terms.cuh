#pragma once

// The terms of a reduction over a narrow loop nest.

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

}  // namespace yoke::detail::cuda

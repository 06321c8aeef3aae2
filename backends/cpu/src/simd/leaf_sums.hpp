#pragma once

// Leaves of the reduction tree whose lanes add. The 128 lanes are consecutive vectors, so folding
// by halves adds whole vectors until one is left.

#include "yoke/backends/reductions.hpp"
#include "yoke/core/tree.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {

template <class D>
HWY_INLINE hn::TFromD<D> fold_vector(D, hn::Vec<D> lanes) {
  if constexpr (hn::MaxLanes(D{}) == 1) {
    return hn::GetLane(lanes);
  } else {
    const hn::Half<D> half;
    return fold_vector(half, hn::Add(LowerHalf(half, lanes), UpperHalf(half, lanes)));
  }
}

/// The sum of a leaf of `count` terms. `take(lanes, x, y)` adds a vector of terms, and must leave a
/// lane's value alone when x and y are 0. If it ignores y, nothing is loaded from there.
template <class T, class Take>
HWY_INLINE T sum_leaf(const T* x, const T* y, Index count, const Take& take) {
  constexpr int vectors = tree_lanes / width<T>;
  Vector<T> lanes[vectors];
#pragma GCC unroll 32
  for (int v = 0; v < vectors; ++v) lanes[v] = splat(T{0});

  for (; count >= tree_lanes; count -= tree_lanes, x += tree_lanes, y += tree_lanes) {
#pragma GCC unroll 32
    for (int v = 0; v < vectors; ++v) {
      const int at = v * width<T>;
      lanes[v] = take(lanes[v], load(x + at), load(y + at));
    }
  }
  if (count > 0) {
#pragma GCC unroll 32
    for (int v = 0; v < vectors; ++v) {
      const int at = v * width<T>;
      if (at + width<T> <= count) {
        lanes[v] = take(lanes[v], load(x + at), load(y + at));
      } else if (at < count) {
        lanes[v] = take(lanes[v], load_first(x + at, count - at), load_first(y + at, count - at));
      }
    }
  }
#pragma GCC unroll 8
  for (int half = vectors / 2; half > 0; half /= 2) {
#pragma GCC unroll 32
    for (int v = 0; v < half; ++v) lanes[v] = hn::Add(lanes[v], lanes[v + half]);
  }
  return fold_vector(Tag<T>{}, lanes[0]);
}

template <class T>
T dot_leaf(const T* x, const T* y, Index count) {
  using V = Vector<T>;
  return sum_leaf(x, y, count, [](V lanes, V a, V b) { return fused(a, b, lanes); });
}

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

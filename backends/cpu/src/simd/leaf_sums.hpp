#pragma once

// Leaves of the reduction tree whose lanes add. The 128 lanes are consecutive vectors, so folding
// by halves adds whole vectors until one is left.
//
// `take(lanes, x, y)` adds a vector of terms, and must leave a lane's value alone when x and y are
// 0. If it ignores y, nothing is loaded from there.

#include "yoke/backends/reductions.hpp"
#include "yoke/core/tree.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {

template <class T>
inline constexpr int leaf_vectors = tree_lanes / width<T>;

/// Whether the lanes fit in registers, or so nearly that spilling a few is still quickest.
template <class T>
inline constexpr bool lanes_fit_registers = leaf_vectors<T> <= 16;

template <class T>
struct Leaf {
  const T* x;
  const T* y;
  Index count;
  bool nearby = true;  ///< Whether they are so close that the order of reading them is free.
};

template <class D>
HWY_INLINE hn::TFromD<D> fold_vector(D, hn::Vec<D> lanes) {
  if constexpr (hn::MaxLanes(D{}) == 1) {
    return hn::GetLane(lanes);
  } else {
    const hn::Half<D> half;
    return fold_vector(half, hn::Add(LowerHalf(half, lanes), UpperHalf(half, lanes)));
  }
}

/// Folds by halves the vectors `get(First)`, `get(First + Stride)` and so on, below `Count`. Going
/// depth first needs few registers.
template <int Count, int First = 0, int Stride = 1, class Get>
HWY_INLINE auto fold_vectors(const Get& get) {
  if constexpr (First + Stride < Count) {
    const auto left = fold_vectors<Count, First, 2 * Stride>(get);
    return hn::Add(left, fold_vectors<Count, First + Stride, 2 * Stride>(get));
  } else {
    return get(First);
  }
}

/// Takes the `count` terms of a last row that is not whole, from vector `V` on.
template <int V, class T, class Take>
HWY_INLINE void take_last_row(const T* x, const T* y, Index count, const Take& take,
                              Vector<T> (&lanes)[leaf_vectors<T>]) {
  constexpr int at = V * width<T>;
  if constexpr (V + 1 < leaf_vectors<T>) {
    if (count > at + width<T>) {
      lanes[V] = take(lanes[V], load(x + at), load(y + at));
      return take_last_row<V + 1>(x, y, count, take, lanes);
    }
  }
  const FirstLanes<Tag<T>> present(count - at);
  lanes[V] = take(lanes[V], present.load(x + at), present.load(y + at));
}

/// If `lead` is not 0, it prefetches the x that lie this many bytes further on.
template <class T, Cache Level = Cache::l2, class Take>
HWY_INLINE T sum_in_registers(const Leaf<T>& leaf, const Take& take, Index lead = 0) {
  auto [x, y, count, nearby] = leaf;
  Vector<T> lanes[leaf_vectors<T>];
#pragma GCC unroll 16
  for (Vector<T>& lane : lanes) lane = splat(T{0});
#pragma GCC unroll 1
  for (; count >= tree_lanes; count -= tree_lanes, x += tree_lanes, y += tree_lanes) {
    if (lead != 0) {
#pragma GCC unroll 16
      for (Index line = 0; line < Index{tree_lanes * sizeof(T)}; line += cache_line_bytes)
        prefetch<Level>(x, lead + line);
    }
#pragma GCC unroll 16
    for (int v = 0; v < leaf_vectors<T>; ++v)
      lanes[v] = take(lanes[v], load(x + v * width<T>), load(y + v * width<T>));
  }
  if (count > 0) take_last_row<0>(x, y, count, take, lanes);
  return fold_vector(Tag<T>{},
                     fold_vectors<leaf_vectors<T>>([&](int v) YOKE_INLINED { return lanes[v]; }));
}

/// `Leaves` leaves that share y, and whose x lie `stride` apart, with their lanes in memory.
template <int Leaves, class T, class Take>
class StoredLanes {
 public:
  HWY_INLINE StoredLanes(const Leaf<T>& leaf, Index stride, const Take& take)
      : x_(leaf.x), y_(leaf.y), left_(leaf.count), stride_(stride), take_(take) {}

  /// Takes `Depth` rows of the tree for each load and store of a lane. That is quicker in cache,
  /// but from memory only a depth of 1 keeps the hardware's prefetcher on track.
  template <int Depth>
  HWY_INLINE void sum(T* sums) {
    constexpr Index step = Index{Depth} * tree_lanes;
    if (Depth > 1 && left_ == step) return end_on_whole_rows<Depth, true>(sums);
    if (left_ >= step) {
      take_rows<Depth, true, 1>();
    } else {
      for (auto& leaf : lanes_) {
        for (Vector<T>& lane : leaf) lane = splat(T{0});
      }
    }
    while (left_ > step) take_rows<Depth, false, 1>();
    if (left_ == step) return end_on_whole_rows<Depth, false>(sums);
    while (left_ > 0) take_any_row();
    fold<leaf_vectors<T>>(sums);
  }

 private:
  /// With 2 `Halves` it also makes the first fold, and leaves only the first half of the lanes.
  template <int Depth, bool Fresh, int Halves>
  HWY_INLINE void take_rows() {
    constexpr int vectors = leaf_vectors<T> / Halves;
    constexpr int unroll = smaller(larger(16 / (Leaves * Depth * Halves), 1), vectors);
#pragma GCC unroll 1
    for (int first = 0; first < vectors; first += unroll) {
#pragma GCC unroll 16
      for (int u = 0; u < unroll; ++u) {
        Vector<T> sums[Halves][Leaves];
#pragma GCC unroll 2
        for (int half = 0; half < Halves; ++half)
          take_lane<Depth, Fresh>(first + u + half * vectors, sums[half]);
#pragma GCC unroll 4
        for (int leaf = 0; leaf < Leaves; ++leaf) {
          lanes_[leaf][first + u] =
              fold_vectors<Halves>([&](int half) YOKE_INLINED { return sums[half][leaf]; });
        }
      }
    }
    advance(Index{Depth} * tree_lanes);
  }

  template <int Depth, bool Fresh>
  HWY_INLINE void take_lane(Index v, Vector<T> (&sums)[Leaves]) const {
#pragma GCC unroll 4
    for (int leaf = 0; leaf < Leaves; ++leaf) sums[leaf] = Fresh ? splat(T{0}) : lanes_[leaf][v];
#pragma GCC unroll 8
    for (Index row = 0; row < Depth; ++row) {
      const Index at = row * tree_lanes + v * width<T>;
      const Vector<T> y = load(y_ + at);
#pragma GCC unroll 4
      for (int leaf = 0; leaf < Leaves; ++leaf)
        sums[leaf] = take_(sums[leaf], load(x_ + leaf * stride_ + at), y);
    }
  }

  HWY_INLINE void take_any_row() {
    const Index count = smaller(left_, Index{tree_lanes});
    const auto take_vector = [&](Index v, auto present) YOKE_INLINED {
      const Vector<T> y = present.load(y_ + v * width<T>);
#pragma GCC unroll 4
      for (int leaf = 0; leaf < Leaves; ++leaf) {
        lanes_[leaf][v] =
            take_(lanes_[leaf][v], present.load(x_ + leaf * stride_ + v * width<T>), y);
      }
    };
#pragma GCC unroll 1
    for (Index v = 0; v < count / width<T>; ++v) take_vector(v, AllLanes<Tag<T>>{});
    if (count % width<T> != 0) take_vector(count / width<T>, FirstLanes<Tag<T>>(count % width<T>));
    advance(count);
  }

  template <int Depth, bool Fresh>
  HWY_INLINE void end_on_whole_rows(T* sums) {
    constexpr int halves = Depth > 1 ? 2 : 1;
    take_rows<Depth, Fresh, halves>();
    fold<leaf_vectors<T> / halves>(sums);
  }

  template <int Vectors>
  HWY_INLINE void fold(T* sums) {
#pragma GCC unroll 1
    for (int leaf = 0; leaf < Leaves; ++leaf) {
      sums[leaf] = fold_vector(
          Tag<T>{}, fold_vectors<Vectors>([&](int v) YOKE_INLINED { return lanes_[leaf][v]; }));
    }
  }

  HWY_INLINE void advance(Index count) { x_ += count, y_ += count, left_ -= count; }

  Vector<T> lanes_[Leaves][leaf_vectors<T>];
  const T* x_;
  const T* y_;
  Index left_;
  Index stride_;
  const Take& take_;
};

/// The sum of a leaf in little code, for where speed hardly matters.
template <class T, class Take>
HWY_INLINE T sum_leaf_compactly(const Leaf<T>& leaf, const Take& take) {
  T lanes[tree_lanes] = {};
  for (Index i = 0; i < leaf.count; i += width<T>) {
    T* lane = lanes + i % tree_lanes;
    store(take(load(lane), load_first(leaf.x + i, leaf.count - i),
               load_first(leaf.y + i, leaf.count - i)),
          lane);
  }
  return fold_by_halves(Sum<T>{}, lanes, tree_lanes);
}

template <class T, class Take>
HWY_INLINE T sum_leaf(const Leaf<T>& leaf, const Take& take) {
  if constexpr (width<T> == 1) {
    return sum_leaf_compactly(leaf, take);
  } else if constexpr (lanes_fit_registers<T>) {
    return sum_in_registers(leaf, take);
  } else {
    T sum;
    StoredLanes<1, T, Take> lanes(leaf, 0, take);
    leaf.nearby ? lanes.template sum<4>(&sum) : lanes.template sum<1>(&sum);
    return sum;
  }
}

struct TakeProducts {
  template <class V>
  HWY_INLINE V operator()(V lanes, V x, V y) const {
    return fused(x, y, lanes);
  }
};

/// Sums the products of `interleaved_streams` leaves from memory, a vector of each in turn. Their x
/// lie `stride` apart, and so do their y, unless they share one.
template <bool SharesY, class T>
HWY_NOINLINE void dot_interleaved_leaves(const Leaf<T> leaf, Index stride, T* sums) {
  Vector<T> lanes[interleaved_streams][leaf_vectors<T>];
  for (auto& of_leaf : lanes) {
    for (Vector<T>& lane : of_leaf) lane = splat(T{0});
  }
  const auto take = [&](Index at, auto present) YOKE_INLINED {
#pragma GCC unroll 4
    for (int i = 0; i < interleaved_streams; ++i) {
      const T* const x = leaf.x + i * stride + at;
      const T* const y = leaf.y + (SharesY ? 0 : i * stride) + at;
      prefetch(x, interleaved_lead_bytes);
      if (!SharesY) prefetch(y, interleaved_lead_bytes);
      Vector<T>& lane = lanes[i][static_cast<std::size_t>(at) % tree_lanes / width<T>];
      lane = fused(present.load(x), present.load(y), lane);
    }
  };
  Index at = 0;
#pragma GCC unroll 1
  for (; at + width<T> <= leaf.count; at += width<T>) take(at, AllLanes<Tag<T>>{});
  if (at < leaf.count) take(at, FirstLanes<Tag<T>>(leaf.count - at));
#pragma GCC unroll 1
  for (int i = 0; i < interleaved_streams; ++i) {
    sums[i] = fold_vector(
        Tag<T>{}, fold_vectors<leaf_vectors<T>>([&](int v) YOKE_INLINED { return lanes[i][v]; }));
  }
}

/// The tree's sum of the products of two dense runs. Whole leaves have a loop of their own, since
/// the checks for a short one would cost them a tenth.
template <class T>
HWY_NOINLINE T dense_dot(const T* x, const T* y, Index count, bool nearby) {
  PairwiseCombiner<Sum<T>> leaves({});
  for (; count >= leaf_size; count -= leaf_size, x += leaf_size, y += leaf_size) {
    leaves.push(sum_leaf<T>({x, y, leaf_size, nearby}, TakeProducts{}));
  }
  if (count > 0) leaves.push(sum_leaf<T>({x, y, count, nearby}, TakeProducts{}));
  return leaves.total();
}

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

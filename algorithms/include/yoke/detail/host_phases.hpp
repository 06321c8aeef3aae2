#pragma once

// A block's phases on `serial`, `cpu` and `sim`. One thread owns the block, and a phase is a SIMD
// loop, or on `sim` a shuffled one.

#include <cstddef>
#include <utility>

#include "yoke/backends/scratch.hpp"
#include "yoke/core/grid.hpp"
#include "yoke/core/tree.hpp"
#include "yoke/cpu/loops.hpp"
#include "yoke/sim/shuffle.hpp"

namespace yoke::detail {

class HostPhases {
 public:
  template <class T, int MostItems>
  class ItemValues {
   public:
    ItemValues(const T& initial, int items) : values_(initial, items) {}

    T& of(int number) { return values_.data()[number]; }

   private:
    Copies<T, MostItems> values_;
  };

  static void barrier() {}

  template <class Phase>
  static void once(const Phase& phase) {
    phase();
  }

  template <int Rank, class Phase>
  static void for_each(const BlockContext<Rank>& block, const Phase& phase) {
    walk(block.seed, block.grid.blocks.block,
         [&](const Indices<Rank>& at, int number) { phase(block.item(at, number)); });
  }

  template <int Rank, class Phase, int... D>
  static void for_each_point(const BlockContext<Rank>& block, const Extents<sizeof...(D)>& extents,
                             Index /*count*/, const Phase& phase,
                             std::integer_sequence<int, D...>) {
    walk(block.seed, extents,
         [&](const Indices<sizeof...(D)>& at, int) { phase(static_cast<int>(at[D])...); });
  }

  template <int Rank, class Reducer, class Phase>
  static typename Reducer::Value reduce(const BlockContext<Rank>& block, const Reducer& reducer,
                                        const Phase& phase) {
    using Value = typename Reducer::Value;
    const int size = block.grid.block_size;
    const Scratch<Value> memory(size + tree_lanes);
    Value* const lanes = memory.data();
    Value* const terms = lanes + tree_lanes;
    for_each(block,
             [&](const Item<Rank>& item) { terms[item.number] = static_cast<Value>(phase(item)); });
    for (int i = 0; i < tree_lanes; ++i) lanes[i] = reducer.identity();
    for (int first = 0; first < size; first += tree_lanes) {
      const int count = smaller(size - first, int{tree_lanes});
      for (int i = 0; i < count; ++i) lanes[i] = reducer.combine(lanes[i], terms[first + i]);
    }
    return detail::fold_by_halves(reducer, lanes, tree_lanes);
  }

  template <int Rank>
  [[noreturn]] static void refuse_scratch(const BlockContext<Rank>& block, Index count,
                                          std::size_t element_size, std::size_t left) {
    detail::refuse_scratch(block.label, count, element_size, left);
  }

  template <int Rank, int Count>
  [[noreturn]] static void refuse_points(const BlockContext<Rank>& block,
                                         const Extents<Count>& extents) {
    refuse_phase(block.label, extents.data(), Count);
  }

 private:
  /// Calls `step(point, number)` for each point.
  template <int Count, class Step>
  static void walk(std::uint64_t& seed, const Extents<Count>& extents, const Step& step) {
    if (seed == 0) return in_rows(extents, step);
    Box<Count> box{.extents = extents, .count = 1};
    for (int d = 0; d < Count; ++d) box.count *= extents[d];
    seed = sim::mixed_seed(seed, 0);
    const sim::Shuffle order(box.count, seed);
    for (Index turn = 0; turn < box.count; ++turn) {
      const Index number = order[turn];
      step(box.point(number), static_cast<int>(number));
    }
  }

  /// The last dimension is a SIMD loop.
  template <int Count, class Step, class... Outer>
  static void in_rows(const Extents<Count>& extents, const Step& step, int row = 0,
                      Outer... outer) {
    const auto count = static_cast<int>(extents[sizeof...(Outer)]);
    if constexpr (sizeof...(Outer) == Count - 1) {
      cpu::simd_loop(count, [&](int i) { step(Indices<Count>(outer..., i), row * count + i); });
    } else {
      for (int i = 0; i < count; ++i) in_rows(extents, step, row * count + i, outer..., i);
    }
  }
};

}  // namespace yoke::detail

#pragma once

// A block's phases on `serial`, `cpu` and `sim`. One thread owns the block, and a phase is a SIMD
// loop, or on `sim` a shuffled one.

#include <cstddef>
#include <utility>

#include "yoke/backends/scratch.hpp"
#include "yoke/core/grid.hpp"
#include "yoke/core/reducers.hpp"
#include "yoke/core/scan_order.hpp"
#include "yoke/core/tree.hpp"
#include "yoke/cpu/fold.hpp"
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

  /// Calls `task(number)` for each of `count`. The lanes of one leave the vectors to themselves.
  template <int Width, int Rank, class Task>
  static void for_each_task(const BlockContext<Rank>& block, int count, const Task& task) {
    if (block.seed == 0) {
      for (int number = 0; number < count; ++number) task(number);
      return;
    }
    block.seed = sim::mixed_seed(block.seed, 0);
    const sim::Shuffle order(count, block.seed);
    for (int turn = 0; turn < count; ++turn) task(static_cast<int>(order[turn]));
  }

  template <int Rank, class Reducer, class Phase>
  static typename Reducer::Value reduce(const BlockContext<Rank>& block, const Reducer& reducer,
                                        const Phase& phase) {
    using Value = typename Reducer::Value;
    using Term = ReducerTerm<Reducer>;
    const int size = block.grid.block_size;
    const Scratch<Value> lane_memory(tree_lanes);
    const Scratch<Term> term_memory(size);
    Value* const lanes = lane_memory.data();
    Term* const terms = term_memory.data();
    for_each(block,
             [&](const Item<Rank>& item) { terms[item.number] = static_cast<Term>(phase(item)); });
    for (int i = 0; i < tree_lanes; ++i) lanes[i] = reducer.identity();
    for (int first = 0; first < size; first += tree_lanes) {
      const int count = smaller(size - first, int{tree_lanes});
      for (int i = 0; i < count; ++i) detail::take_term(reducer, lanes[i], terms[first + i]);
    }
    return cpu::fold_used_lanes(reducer, lanes, tree_lanes);
  }

  template <int Rank, class Reducer, class Term, class Write>
  static typename Reducer::Value scan(const BlockContext<Rank>& block, Scan kind,
                                      const Reducer& reducer, const Term& term,
                                      const Write& write) {
    using Value = typename Reducer::Value;
    const int size = block.grid.block_size;
    const Scratch<Value> memory(size + 1);
    Value* const values = memory.data() + 1;
    values[-1] = reducer.identity();  // The first exclusive prefix.
    for_each(block, [&](const Item<Rank>& item) {
      values[item.number] =
          detail::value_of_term(reducer, static_cast<ReducerTerm<Reducer>>(term(item)));
    });
    scan_in_place(reducer, values, size);
    const Value* const prefixes = kind == Scan::exclusive ? values - 1 : values;
    for_each(block, [&](const Item<Rank>& item) {
      write(item, detail::finish_value(reducer, prefixes[item.number]));
    });
    return values[size - 1];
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

  /// The first steps are too short for loops, so they are spelled out for eight items at a time.
  template <class Reducer, class Value>
  static void scan_in_place(const Reducer& reducer, Value* values, int count) {
    constexpr int span = 8;
    int first = 0;
    for (; first + span <= count; first += span) {
      Value* const at = values + first;
      const auto join = [&](int lower, auto... upper) {
        (static_cast<void>(at[upper] = reducer.combine(at[lower], at[upper])), ...);
      };
      join(0, 1);
      join(2, 3);
      join(4, 5);
      join(6, 7);
      join(1, 2, 3);
      join(5, 6, 7);
      join(3, 4, 5, 6, 7);
    }
    scan_steps(reducer, values + first, count - first, 1);
    scan_steps(reducer, values, count, span);
  }

 private:
  /// Sklansky's steps, from `gap` up.
  template <class Reducer, class Value>
  static void scan_steps(const Reducer& reducer, Value* values, int count, int gap) {
    for (; gap < count; gap *= 2) {
      for (int upper = gap; upper < count; upper += 2 * gap) {
        const Value lower = values[upper - 1];
        const int end = smaller(upper + gap, count);
        for (int i = upper; i < end; ++i) values[i] = reducer.combine(lower, values[i]);
      }
    }
  }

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

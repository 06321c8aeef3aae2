#pragma once

// What a block kernel sees. On the GPU every thread of a block runs the kernel, and a phase ends in
// a barrier. On the CPU one thread runs it, and a phase is a SIMD loop. So code outside the phases
// must change no memory, and all of a block reaches the same phases.

#include <cstddef>
#include <type_traits>
#include <utility>

#include "yoke/core/grid.hpp"
#include "yoke/core/reducers.hpp"
#include "yoke/core/scan_order.hpp"
#include "yoke/core/view.hpp"
#include "yoke/detail/backends.hpp"
#include "yoke/lanes.hpp"

namespace yoke {

/// A value that each item keeps from phase to phase: a register on the GPU.
template <class T, int MostItems = max_block_size>
class PerItem {
 public:
  YOKE_FUNCTION PerItem(const T& initial, int items) : values_(initial, items) {}

  // A phase that captured it by value would write to a copy.
  PerItem(const PerItem&) = delete;
  PerItem& operator=(const PerItem&) = delete;
  ~PerItem() = default;

  /// An item reaches only its own value.
  template <int Rank>
  YOKE_FUNCTION T& operator()(const Item<Rank>& item) {
    return values_.of(item.number);
  }

 private:
  detail::Phases::ItemValues<T, MostItems> values_;
};

namespace detail {

/// One of a braced list of integers whose types differ.
struct AnyExtent {
  template <std::integral Integer>
  YOKE_FUNCTION constexpr AnyExtent(Integer extent) : value(static_cast<Index>(extent)) {}

  YOKE_FUNCTION constexpr explicit operator Index() const { return value; }

  Index value;
};

}  // namespace detail

/// Marks a phase after which items need not wait for each other.
struct NoBarrier {};
inline constexpr NoBarrier no_barrier{};

/// A group of items that share scratch memory and run in phases.
template <int Rank>
class Block {
 public:
  /// For yoke's own use.
  YOKE_FUNCTION Block(const detail::BlockContext<Rank>& context, std::byte* scratch)
      : context_(context), scratch_(scratch), scratch_left_(context.grid.scratch_bytes) {}

  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() = default;

  /// This block's place in the grid, and the grid's blocks.
  YOKE_FUNCTION Index index(int dimension) const { return context_.index[dimension]; }
  YOKE_FUNCTION Index blocks(int dimension) const {
    return context_.grid.blocks.extents[dimension];
  }

  /// The items along a dimension, and in all.
  YOKE_FUNCTION int extent(int dimension) const {
    return static_cast<int>(context_.grid.blocks.block[dimension]);
  }
  YOKE_FUNCTION int size() const { return context_.grid.block_size; }

  /// Takes uninitialised elements, which the block's items share, from what `Grid::with_scratch`
  /// reserved. Taking more is an error. Call it outside the phases.
  template <class T, std::integral... Integers>
  YOKE_FUNCTION View<T, sizeof...(Integers)> scratch(Integers... extent) {
    static_assert(alignof(T) <= detail::scratch_alignment, "scratch is aligned to 16 bytes");
    const Extents<sizeof...(Integers)> extents(extent...);
    const Index count = (Index{1} * ... * static_cast<Index>(extent));
    if (static_cast<std::size_t>(count) > scratch_left_ / sizeof(T)) {
      Phases::refuse_scratch(context_, count, sizeof(T), scratch_left_);
    }
    auto* data = reinterpret_cast<T*>(scratch_);
    scratch_ += detail::scratch_room(count, sizeof(T));
    scratch_left_ -= detail::scratch_room(count, sizeof(T));
    return {detail::Unchecked{},
            data,
            extents,
            detail::dense_strides(extents, Layout::row_major),
            {MemorySpace::host, detail::Location::block_scratch}};
  }

  /// A value for each item, which starts as `initial`.
  template <class T>
  YOKE_FUNCTION PerItem<T> per_item(const T& initial = T{}) const {
    return {initial, size()};
  }

  /// A phase: calls `phase(item)` for each item, in any order and at the same time.
  template <class Phase>
  YOKE_FUNCTION void for_each(const Phase& phase) const {
    for_each(no_barrier, phase);
    barrier();
  }

  template <class Phase>
  YOKE_FUNCTION void for_each(NoBarrier, const Phase& phase) const {
    Phases::for_each(context_, phase);
  }

  /// A phase that calls `phase(i, ...)` for each point of `extents`, which the items share out. It
  /// loads a tile that is larger than the block. 2^31 points or more are an error.
  template <std::integral Integer, std::size_t Count, class Phase>
  YOKE_FUNCTION void for_each(const Integer (&extents)[Count], const Phase& phase) const {
    for_each_index(extents, phase, std::make_integer_sequence<int, Count>{});
    barrier();
  }

  template <std::size_t Count, class Phase>
  YOKE_FUNCTION void for_each(const detail::AnyExtent (&extents)[Count], const Phase& phase) const {
    for_each_index(extents, phase, std::make_integer_sequence<int, Count>{});
    barrier();
  }

  template <int Count, class Phase>
  YOKE_FUNCTION void for_each(const Extents<Count>& extents, const Phase& phase) const {
    for_each_index(extents.data(), phase, std::make_integer_sequence<int, Count>{});
    barrier();
  }

  /// A phase of `count` tasks, which groups of `Width` threads share out. It calls
  /// `phase(task, lanes)` for each, with an int from 0 and a `Lanes<Width>`. 2^31 tasks or more are
  /// an error.
  template <int Width = detail::task_lanes, std::integral Count, class Phase>
  YOKE_FUNCTION void with_lanes(Count count, const Phase& phase) const {
    const auto tasks = static_cast<Index>(count);
    if (tasks > detail::most_phase_points) Phases::refuse_points(context_, Extents<1>(tasks));
    if (tasks > 0) {
      const Lanes<Width> lanes(context_.seed);
      Phases::for_each_task<Width>(context_, static_cast<int>(tasks),
                                   [&](int task) { phase(task, lanes); });
    }
    barrier();
  }

  /// The same with a task for each item: calls `phase(item, lanes)`.
  template <int Width = detail::task_lanes, class Phase>
  YOKE_FUNCTION void with_lanes(const Phase& phase) const {
    with_lanes<Width>(size(), [&](int number, const Lanes<Width>& lanes) {
      phase(context_.numbered_item(number), lanes);
    });
  }

  /// A phase in which one item calls `phase()`.
  template <class Phase>
  YOKE_FUNCTION void once(const Phase& phase) const {
    Phases::once(phase);
    barrier();
  }

  /// A phase that combines what `phase(item)` returns, in the order of `parallel_reduce`.
  template <class Reducer, class Phase>
  YOKE_FUNCTION detail::ReducerResult<Reducer> reduce(const Reducer& reducer,
                                                      const Phase& phase) const {
    static_assert(sizeof(typename Reducer::Value) <= 128,
                  "a block reduction's Value may take at most 128 bytes");
    return detail::finish_value(reducer, Phases::reduce(context_, reducer, phase));
  }

  /// Two phases: `term(item)` gives each item's term, and then `write(item, prefix)` gets its
  /// prefix, in the order of the items' numbers. Every item gets the total. `combine` need not be
  /// commutative.
  template <class Reducer, class Term, class Write>
  YOKE_FUNCTION detail::ReducerResult<Reducer> scan(Scan kind, const Reducer& reducer,
                                                    const Term& term, const Write& write) const {
    static_assert(sizeof(typename Reducer::Value) <= detail::most_scan_value_bytes,
                  "a block scan's Value may take at most 128 bytes");
    static_assert(std::is_trivially_copyable_v<typename Reducer::Value>,
                  "a reducer's Value must be trivially copyable");
    return detail::finish_value(reducer, Phases::scan(context_, kind, reducer, term, write));
  }

  /// Ends a series of `no_barrier` phases.
  YOKE_FUNCTION void barrier() const { Phases::barrier(); }

 private:
  using Phases = detail::Phases;

  template <class Integer, class Phase, int... D>
  YOKE_FUNCTION void for_each_index(const Integer* extent, const Phase& phase,
                                    std::integer_sequence<int, D...> dimensions) const {
    const Extents<sizeof...(D)> extents(static_cast<Index>(extent[D])...);
    if (((extents[D] <= 0) || ...)) return;
    constexpr Index too_many = detail::most_phase_points + 1;
    Index count = 1;
    ((count = detail::smaller(count * detail::smaller(extents[D], too_many), too_many)), ...);
    if (count == too_many) Phases::refuse_points(context_, extents);
    Phases::for_each_point(context_, extents, count, phase, dimensions);
  }

  detail::BlockContext<Rank> context_;
  std::byte* scratch_;
  std::size_t scratch_left_;
};

}  // namespace yoke

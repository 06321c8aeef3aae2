#pragma once

// What a block kernel sees. On the GPU every thread of a block runs the kernel, and a phase ends in
// a barrier. On the CPU one thread runs it, and a phase is a SIMD loop. So code outside the phases
// must change no memory, and all of a block reaches the same phases.

#include <cassert>
#include <cstddef>

#include "yoke/backends/scratch.hpp"
#include "yoke/core/grid.hpp"
#include "yoke/core/kernel.hpp"
#include "yoke/core/tree.hpp"
#include "yoke/core/view.hpp"
#include "yoke/cpu/loops.hpp"
#include "yoke/sim/shuffle.hpp"
#ifdef YOKE_DETAIL_DEVICE_KERNELS
#include "yoke/cuda/blocks.cuh"
#endif

#if defined(YOKE_DETAIL_DEVICE_KERNELS) && defined(__CUDA_ARCH__)
#define YOKE_DETAIL_ON_DEVICE
#endif

// A phase of a kernel's host side is a host function, and nvcc would object to its being called
// here.
#ifdef __NVCC__
#define YOKE_DETAIL_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define YOKE_DETAIL_EITHER_SIDE
#endif

namespace yoke {

/// One of a block's items.
template <int Rank>
struct Item {
  int local[Rank];     ///< Its place in the block.
  Index global[Rank];  ///< Its place in the grid: the block's index times its extent, plus `local`.
  int number;          ///< From 0 in the block, with the last dimension fastest.
};

/// A value that each item keeps from phase to phase: a register on the GPU.
template <class T, int MostItems = max_block_size>
class PerItem {
 public:
#ifdef YOKE_DETAIL_ON_DEVICE
  YOKE_FUNCTION PerItem(const T& initial, int) : value_(initial) {}
#else
  YOKE_FUNCTION PerItem(const T& initial, int items) : values_(initial, items) {}
#endif

  // A phase that captured it by value would write to a copy.
  PerItem(const PerItem&) = delete;
  PerItem& operator=(const PerItem&) = delete;
  ~PerItem() = default;

  /// An item reaches only its own value.
  template <int Rank>
  YOKE_FUNCTION T& operator()([[maybe_unused]] const Item<Rank>& item) {
#ifdef YOKE_DETAIL_ON_DEVICE
    return value_;
#else
    return values_.data()[item.number];
#endif
  }

 private:
#ifdef YOKE_DETAIL_ON_DEVICE
  T value_;
#else
  detail::Copies<T, MostItems> values_;
#endif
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

template <int Rank>
class Block {
 public:
  /// For yoke's own use. `item` is the calling GPU thread's. With a `seed`, the CPU shuffles each
  /// phase.
  YOKE_FUNCTION Block(const detail::BlockBox<Rank>& grid, const char* label,
                      const Indices<Rank>& index, std::byte* scratch, const Indices<Rank>& item,
                      std::uint64_t seed = 0)
      : grid_(grid),
        label_(label),
        index_(index),
        item_(item),
        scratch_(scratch),
        scratch_left_(grid.scratch_bytes),
        seed_(seed) {}

  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() = default;

  /// This block's place in the grid, and the grid's blocks.
  YOKE_FUNCTION Index index(int dimension) const { return index_[dimension]; }
  YOKE_FUNCTION Index blocks(int dimension) const { return grid_.blocks.extents[dimension]; }

  /// The items along a dimension, and in all.
  YOKE_FUNCTION int extent(int dimension) const {
    return static_cast<int>(grid_.blocks.block[dimension]);
  }
  YOKE_FUNCTION int size() const { return grid_.block_size; }

  /// Takes uninitialised elements, which the block's items share, from what `Grid::with_scratch`
  /// reserved. Taking more is an error. Call it outside the phases.
  template <class T, std::integral... Integers>
  YOKE_FUNCTION View<T, sizeof...(Integers)> scratch(Integers... extent) {
    static_assert(alignof(T) <= detail::scratch_alignment, "scratch is aligned to 16 bytes");
    const Extents<sizeof...(Integers)> extents(extent...);
    const Index count = (Index{1} * ... * static_cast<Index>(extent));
    if (static_cast<std::size_t>(count) > scratch_left_ / sizeof(T)) {
#ifdef YOKE_DETAIL_ON_DEVICE
      __assert_fail("the scratch was reserved with Grid::with_scratch", __FILE__, __LINE__,
                    "yoke::Block::scratch");
#else
      detail::refuse_scratch(label_, count, sizeof(T), scratch_left_);
#endif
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

  YOKE_DETAIL_EITHER_SIDE
  template <class Phase>
  YOKE_FUNCTION void for_each(NoBarrier, const Phase& phase) const {
#ifdef YOKE_DETAIL_ON_DEVICE
    if (thread() < size()) phase(item_at(item_, thread()));
#else
    for_each_point(grid_.blocks.block,
                   [&](const Indices<Rank>& at, int number) { phase(item_at(at, number)); });
#endif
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

  /// A phase in which one item calls `phase()`.
  YOKE_DETAIL_EITHER_SIDE
  template <class Phase>
  YOKE_FUNCTION void once(const Phase& phase) const {
    if (thread() == 0) phase();
    barrier();
  }

  /// A phase that combines what `phase(item)` returns, in the order of `parallel_reduce`.
  YOKE_DETAIL_EITHER_SIDE
  template <class Reducer, class Phase>
  YOKE_FUNCTION typename Reducer::Value reduce(const Reducer& reducer, const Phase& phase) const {
    using Value = typename Reducer::Value;
    static_assert(sizeof(Value) <= 128, "a block reduction's Value may take at most 128 bytes");
#ifdef YOKE_DETAIL_ON_DEVICE
    const Value mine = thread() < size() ? static_cast<Value>(phase(item_at(item_, thread())))
                                         : reducer.identity();
    return detail::cuda::reduce_block(reducer, mine, size());
#else
    const detail::Scratch<Value> memory(size() + detail::tree_lanes);
    Value* const lanes = memory.data();
    Value* const terms = lanes + detail::tree_lanes;
    for_each([&](const Item<Rank>& item) { terms[item.number] = static_cast<Value>(phase(item)); });
    for (int i = 0; i < detail::tree_lanes; ++i) lanes[i] = reducer.identity();
    for (int first = 0; first < size(); first += detail::tree_lanes) {
      const int count = detail::smaller(size() - first, int{detail::tree_lanes});
      for (int i = 0; i < count; ++i) lanes[i] = reducer.combine(lanes[i], terms[first + i]);
    }
    return detail::fold_by_halves(reducer, lanes, detail::tree_lanes);
#endif
  }

  /// Ends a series of `no_barrier` phases.
  YOKE_FUNCTION void barrier() const {
#ifdef YOKE_DETAIL_ON_DEVICE
    __syncthreads();
#endif
  }

 private:
  YOKE_FUNCTION static int thread() {
#ifdef YOKE_DETAIL_ON_DEVICE
    return static_cast<int>(threadIdx.x);
#else
    return 0;
#endif
  }

  YOKE_FUNCTION Item<Rank> item_at(const Indices<Rank>& local, int number) const {
    Item<Rank> item;
    for (int d = 0; d < Rank; ++d) {
      item.local[d] = static_cast<int>(local[d]);
      item.global[d] = index(d) * extent(d) + local[d];
    }
    item.number = number;
    return item;
  }

  YOKE_DETAIL_EITHER_SIDE
  template <class Integer, class Phase, int... D>
  YOKE_FUNCTION void for_each_index(const Integer* extent, const Phase& phase,
                                    std::integer_sequence<int, D...>) const {
    using Point = Indices<sizeof...(D)>;
    const Point extents(static_cast<Index>(extent[D])...);
    if (((extents[D] <= 0) || ...)) return;
    constexpr Index too_many = Index{1} << 31;
    Index count = 1;
    ((count = detail::smaller(count * detail::smaller(extents[D], too_many), too_many)), ...);
#ifdef YOKE_DETAIL_ON_DEVICE
    if (count == too_many) {
      __assert_fail("there are fewer than 2^31 points", __FILE__, __LINE__,
                    "yoke::Block::for_each");
    }
    for (unsigned number = threadIdx.x; number < static_cast<unsigned>(count);
         number += blockDim.x) {
      Point at = extents;
      unsigned left = number;
      for (int d = sizeof...(D) - 1; d > 0; --d) {
        at[d] = left % static_cast<unsigned>(extents[d]);
        left /= static_cast<unsigned>(extents[d]);
      }
      at[0] = left;
      phase(static_cast<int>(at[D])...);
    }
#else
    if (count == too_many) detail::refuse_phase(label_, extents.data(), sizeof...(D));
    for_each_point(extents, [&](const Point& at, int) { phase(static_cast<int>(at[D])...); });
#endif
  }

  /// Calls `step(point, number)` on the CPU.
  template <int Count, class Step>
  void for_each_point(const Extents<Count>& extents, const Step& step) const {
    if (seed_ == 0) return in_rows(extents, step);
    detail::Box<Count> box{.extents = extents, .count = 1};
    for (int d = 0; d < Count; ++d) box.count *= extents[d];
    seed_ = detail::sim::mixed_seed(seed_, 0);
    const detail::sim::Shuffle order(box.count, seed_);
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
      detail::cpu::simd_loop(count,
                             [&](int i) { step(Indices<Count>(outer..., i), row * count + i); });
    } else {
      for (int i = 0; i < count; ++i) in_rows(extents, step, row * count + i, outer..., i);
    }
  }

  const detail::BlockBox<Rank>& grid_;
  const char* label_;  // Null on the GPU.
  Indices<Rank> index_;
  Indices<Rank> item_;
  std::byte* scratch_;
  std::size_t scratch_left_;
  mutable std::uint64_t seed_;
};

}  // namespace yoke

#undef YOKE_DETAIL_ON_DEVICE
#undef YOKE_DETAIL_EITHER_SIDE

#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "yoke/core/box.hpp"

namespace yoke {

namespace detail {

/// Each array in scratch starts on a multiple of this.
inline constexpr std::size_t scratch_alignment = 16;

YOKE_FUNCTION constexpr std::size_t scratch_room(Index count, std::size_t element_size) {
  return (static_cast<std::size_t>(count) * element_size + scratch_alignment - 1) &
         ~(scratch_alignment - 1);
}

/// `bytes` and the room for `count` elements. Throws for a negative or a wild count.
std::size_t grown_scratch(std::size_t bytes, Index count, std::size_t element_size);

void check_grid(const char* label, const Index* blocks, int rank);

[[noreturn]] void refuse_scratch(const char* label, Index count, std::size_t element_size,
                                 std::size_t left);
[[noreturn]] void refuse_phase(const char* label, const Index* extents, int rank);

}  // namespace detail

/// The blocks of `parallel_blocks`, the items of each block, and its scratch. The last dimension is
/// the fastest.
template <int Rank>
class Grid {
  static_assert(Rank >= 1 && Rank <= 3, "a Grid's rank goes from 1 to 3");

 public:
  Grid(const Extents<Rank>& blocks, const Extents<Rank>& items) : blocks_(blocks), items_(items) {}

  /// Enough blocks to give each of `extents` an item. The last blocks may reach past them.
  static Grid covering(const Extents<Rank>& extents, const Extents<Rank>& items) {
    Grid grid(extents, items);
    for (int d = 0; d < Rank; ++d) {
      if (extents[d] > 0 && items[d] > 0) grid.blocks_[d] = detail::ceil_div(extents[d], items[d]);
    }
    return grid;
  }

  /// The same grid, with room in each block for one more `Block::scratch` of `count` elements.
  /// Throws for a negative count.
  template <class T, std::integral Integer>
  Grid with_scratch(Integer count) const {
    Grid grid = *this;
    grid.scratch_bytes_ =
        detail::grown_scratch(scratch_bytes_, static_cast<Index>(count), sizeof(T));
    return grid;
  }

  const Extents<Rank>& blocks() const { return blocks_; }
  const Extents<Rank>& items() const { return items_; }
  std::size_t scratch_bytes() const { return scratch_bytes_; }

 private:
  Extents<Rank> blocks_;
  Extents<Rank> items_;
  std::size_t scratch_bytes_ = 0;
};

/// One of a block's items.
template <int Rank>
struct Item {
  int local[Rank];     ///< Its place in the block.
  Index global[Rank];  ///< Its place in the grid: the block's index times its extent, plus `local`.
  int number;          ///< From 0 in the block, with the last dimension fastest.
};

/// How much of one multiprocessor a kernel's blocks can fill.
struct Occupancy {
  int block_threads;
  int registers;        ///< Of each thread.
  int resident_blocks;  ///< 0 if one block does not fit.
  double fraction;      ///< Their warps, over the most that a multiprocessor holds.
};

template <int Rank>
class Block;

namespace detail {

/// What a backend tells a running Block.
template <int Rank>
struct BlockContext {
  const BlockBox<Rank>& grid;
  const char* label;  ///< Null on a GPU.
  Indices<Rank> index;
  Indices<Rank> thread;        ///< The item of the calling GPU thread.
  mutable std::uint64_t seed;  ///< Unless it is 0, the host shuffles the items of each phase.

  YOKE_FUNCTION Item<Rank> item(const Indices<Rank>& local, int number) const {
    Item<Rank> result;
    for (int d = 0; d < Rank; ++d) {
      result.local[d] = static_cast<int>(local[d]);
      result.global[d] = index[d] * static_cast<int>(grid.blocks.block[d]) + local[d];
    }
    result.number = number;
    return result;
  }

  YOKE_FUNCTION Item<Rank> numbered_item(int number) const {
    auto local = Indices<Rank>::all(0);
    int left = number;
    for (int d = Rank - 1; d > 0; --d) {
      const auto extent = static_cast<int>(grid.blocks.block[d]);
      local[d] = left % extent;
      left /= extent;
    }
    local[0] = left;
    return item(local, number);
  }
};

/// The lanes in which `Lanes` combines terms, whatever its width.
inline constexpr int task_lanes = 32;

/// The most points that a phase may share out.
inline constexpr Index most_phase_points = (Index{1} << 31) - 1;

template <int Rank>
BlockBox<Rank> make_box(const char* label, const Grid<Rank>& grid) {
  check_grid(label, grid.blocks().data(), Rank);
  return {{Indices<Rank>::all(0), grid.blocks(), grid.items(),
           checked_count(label, grid.blocks().data(), Rank)},
          checked_block_size(label, grid.items().data(), Rank),
          grid.scratch_bytes()};
}

}  // namespace detail
}  // namespace yoke

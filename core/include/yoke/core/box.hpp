#pragma once

// Ranges and grids as the backends see them: checked, and with the slowest dimension first.

#include <cstddef>

#include "yoke/core/range.hpp"

namespace yoke::detail {

/// The product of the extents. Throws, naming `label`, if an Index cannot hold it.
Index checked_count(const char* label, const Index* extents, int rank);

/// The indices in [begin, end). Throws, naming `label`, if an Index cannot count them.
Index checked_extent(const char* label, Index begin, Index end);

/// The items of a block. Throws, naming `label`, unless there are from 1 to `max_block_size`.
int checked_block_size(const char* label, const Index* extents, int rank);

/// The indices that a kernel's parameter can hold.
struct IndexLimits {
  Index least;
  Index most;
};

/// Throws, naming `label`, unless a parameter can hold the `count` indices from `first`.
void check_indices(const char* label, int dimension, Index first, Index count, IndexLimits limits);

/// The points of a range. They are numbered from 0, with the last index fastest.
template <int Rank>
struct Box {
  Indices<Rank> begin = Indices<Rank>::all(0);
  Extents<Rank> extents = Extents<Rank>::all(0);
  Extents<Rank> block = Extents<Rank>::all(0);  ///< All 0 unless the user chose it.
  Index count = 0;

  YOKE_FUNCTION Indices<Rank> point(Index number) const {
    Indices<Rank> at = begin;
    for (int d = Rank - 1; d > 0; --d) {
      at[d] += number % extents[d];
      number /= extents[d];
    }
    at[0] += number;
    return at;
  }
};

/// Where dimension `d` of a range is in its box, and the other way round.
YOKE_FUNCTION constexpr int box_dimension(int d, int rank, Layout layout) {
  return layout == Layout::row_major ? d : rank - 1 - d;
}

template <int Rank, Layout L>
Box<Rank> make_box(const char* label, const Range<Rank, L>& range) {
  Box<Rank> box;
  if (range.has_block()) checked_block_size(label, range.block().data(), Rank);
  for (int d = 0; d < Rank; ++d) {
    if (range.end()[d] <= range.begin()[d]) return box;
  }
  for (int d = 0; d < Rank; ++d) {
    const int place = box_dimension(d, Rank, L);
    box.begin[place] = range.begin()[d];
    box.extents[place] = checked_extent(label, range.begin()[d], range.end()[d]);
    box.block[place] = range.block()[d];
  }
  box.count = checked_count(label, box.extents.data(), Rank);
  return box;
}

/// The blocks of a grid. `blocks.block` holds the items of each.
template <int Rank>
struct BlockBox {
  Box<Rank> blocks;
  int block_size;
  std::size_t scratch_bytes;
};

}  // namespace yoke::detail

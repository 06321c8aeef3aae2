#pragma once

// The tiles of a loop nest that an input crosses. A tile of that input is transposed into a buffer,
// so that both it and the output move in runs of several cache lines. Those are too short for the
// hardware's prefetcher, so each phase of a tile prefetches for the next.

#include "../prefetch.hpp"
#include "gather.hpp"
#include "yoke/backends/crossing.hpp"
#include "yoke/backends/scratch.hpp"
#include "yoke/cpu/team.hpp"

namespace yoke::detail::cpu::YOKE_ISA {

/// Prefetches a tile bit by bit, in the order of its memory.
class Lookahead {
 public:
  Lookahead() = default;

  template <class T>
  explicit Lookahead(Matrix<T> tile) {
    constexpr Index bytes = sizeof(T);
    if (!tile.lies_by_rows()) tile = tile.transposed();
    step_ = std::abs(tile.column_stride) * bytes;
    if (step_ > line) return;
    run_ = tile.at(0, tile.column_stride < 0 ? tile.columns - 1 : 0);
    pitch_ = tile.row_stride * bytes;
    const bool is_dense = pitch_ == tile.columns * step_;
    runs_ = is_dense ? 1 : tile.rows;
    length_ = tile.rows / runs_ * tile.columns * step_;
    at_ = start_of_line();
  }

  /// Takes the lines of the next `elements`, and of an eighth more for the runs' ragged ends.
  void advance(Index elements) {
    for (owed_ += elements * step_ * 9 / 8; owed_ > 0 && runs_ > 0; owed_ -= line) {
      prefetch<Cache::l2>(run_, at_);
      at_ += line;
      if (at_ < length_ || --runs_ == 0) continue;
      run_ = static_cast<const std::byte*>(run_) + pitch_;
      at_ = start_of_line();
    }
  }

 private:
  static constexpr Index line = scratch_line;

  Index start_of_line() const {
    return -static_cast<Index>(reinterpret_cast<std::uintptr_t>(run_) % line);
  }

  // All but `runs_` count bytes.
  const void* run_ = nullptr;
  Index runs_ = 0;
  Index length_ = 0;
  Index pitch_ = 0;
  Index step_ = 0;
  Index at_ = 0;
  Index owed_ = 0;
};

/// In cache lines. A tile of a thin nest keeps the area.
struct TileSides {
  Index down;
  Index across;
};

template <int Operands>
class Tiles {
 public:
  struct Tile {
    const Tiles& tiles;
    typename LoopNest<Operands + 2>::Offsets corner;

    Index left() const { return corner.of[Operands + 1]; }

    /// With up to `more` columns of the tile to its right.
    template <class T>
    Matrix<T> of(int operand, T* data, Index more = 0) const {
      const LoopNest<Operands>& nest = tiles.nest_;
      return {data + corner.of[operand],
              smaller(tiles.rows_, nest.extents[tiles.dimension_] - corner.of[Operands]),
              smaller(tiles.columns_ + more, nest.extents[nest.rank - 1] - left()),
              nest.strides[operand][tiles.dimension_], nest.inner_stride(operand)};
    }
  };

  /// A few such tiles fit the second-level cache.
  static constexpr TileSides buffered(Index element_bytes) { return {8, 2 * element_bytes}; }

  Tiles(const LoopNest<Operands>& nest, int dimension, Index element_bytes, TileSides sides)
      : nest_(nest), dimension_(dimension), line_(Index{scratch_line} / element_bytes) {
    const Index height = nest.extents[dimension];
    const Index length = nest.extents[nest.rank - 1];
    // A side that is a little longer stays whole.
    const auto cut = [&](Index extent, Index wanted) {
      return extent < wanted * 3 / 2 ? extent : round_up(wanted, line_);
    };
    const Index area = sides.down * sides.across * line_ * line_;
    rows_ = cut(height, sides.down * line_);
    columns_ = cut(length, area / rows_);
    rows_ = cut(height, area / columns_);
    corners_ = tile_corners(nest, dimension, rows_, columns_);
  }

  /// The elements that `staged` needs, for a tile with up to a line of columns more.
  Index buffer_size() const { return round_up(rows_ * (columns_ + 2 * line_), line_); }

  /// A copy of a tile, with dense rows. It calls `meanwhile(elements)` after each part.
  template <class T, class Meanwhile>
  Matrix<const T> staged(const Matrix<const T>& tile, T* buffer, const Meanwhile& meanwhile) const {
    const Index pitch = pitch_for(tile.columns);
    const Index part = part_lines * line_;
    const Index columns = larger(part / tile.rows / line_, Index{1}) * line_;
    const Index rows = larger(part / smaller(columns, tile.columns) / line_, Index{1}) * line_;
    for (Index left = 0; left < tile.columns; left += columns) {
      for (Index top = 0; top < tile.rows; top += rows) {
        const Matrix<const T> some = tile.block(top, left, smaller(rows, tile.rows - top),
                                                smaller(columns, tile.columns - left));
        gather(some, buffer + top * pitch + left, pitch);
        meanwhile(some.rows * some.columns);
      }
    }
    return {buffer, tile.rows, tile.columns, pitch, 1};
  }

  /// Calls `visit(tile, next)`. The last tile is its own next.
  template <class Visit>
  void for_each(Member member, const Visit& visit) const {
    const Share mine = member.share(corners_.size);
    for (Index number = mine.begin; number < mine.end; ++number) {
      visit(Tile{*this, corners_.offsets(number)},
            Tile{*this, corners_.offsets(smaller(number + 1, mine.end - 1))});
    }
  }

 private:
  static constexpr Index part_lines = 64;  // What is transposed between two prefetches.

  /// Rows follow each other, unless they would fall into few of the cache's sets.
  Index pitch_for(Index columns) const {
    return columns % (4 * line_) == 0 ? columns + line_ : columns;
  }

  const LoopNest<Operands>& nest_;
  int dimension_;
  Index line_;  ///< The elements in a cache line.
  Index rows_;
  Index columns_;
  LoopNest<Operands + 2> corners_;
};

}  // namespace yoke::detail::cpu::YOKE_ISA

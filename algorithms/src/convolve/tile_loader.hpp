#pragma once

// Copies the part of a tile that lies inside the input into scratch. The tile is cut into strips
// across its lines. An item keeps its place in a strip and steps down the lines, so it moves an
// element with two additions and no test.

#include <bit>
#include <cstdlib>

#include "planes.hpp"

namespace yoke::detail::convolution {

template <class T>
class TileLoader {
 public:
  TileLoader(const Plane<const T>& x, int rows, int columns)
      : data_(x.data()),
        // Neighbouring items take neighbours in memory. A single row is many lines of one element.
        by_rows_(rows > 1 && std::abs(x.stride(1)) <= std::abs(x.stride(0))),
        lines_{x.extent(0), x.stride(0), rows, columns},
        along_{x.extent(1), x.stride(1), columns, 1} {
    if (!by_rows_) std::swap(lines_, along_);
    const auto length = static_cast<unsigned>(along_.count);
    const unsigned strip = std::bit_floor(smaller(length, unsigned{block_items}));
    strip_shift_ = std::countr_zero(strip);
    last_shift_ = std::countr_zero(std::bit_ceil(length % strip));
  }

  /// An item's share of the tile whose corner is x(top, left).
  YOKE_FUNCTION void operator()(int item, T* tile, Index top, Index left) const {
    const Index first_line = by_rows_ ? top : left;
    const Index first_along = by_rows_ ? left : top;
    const int begin = static_cast<int>(larger(-first_line, Index{0}));
    const int end = static_cast<int>(smaller(lines_.extent - first_line, Index{lines_.count}));
    YOKE_DETAIL_NEVER_UNROLL
    for (int done = 0; done < along_.count; done += 1 << strip_shift_) {
      const int shift = along_.count - done >= 1 << strip_shift_ ? strip_shift_ : last_shift_;
      const int along = done + (item & ((1 << shift) - 1));
      const Index place = first_along + along;
      if (along >= along_.count || place < 0 || place >= along_.extent) continue;
      const int line = begin + (item >> shift);
      const int step = block_items >> shift;
      if (line >= end) continue;
      move<most_loads>(data_ + ((first_line + line) * lines_.stride + place * along_.stride),
                       step * lines_.stride, tile + (line * lines_.pitch + along * along_.pitch),
                       step * lines_.pitch, ((end - 1 - line) >> (block_shift - shift)) + 1);
    }
  }

 private:
  static constexpr int block_shift = std::countr_zero(unsigned{block_items});
  static constexpr int most_loads = 40 / sizeof(T);  ///< Half of an item's, for 9 × 9 taps.

  /// A batch's loads are in flight together. The last batch steps back over the one before it, so
  /// that each is whole.
  template <int Batch>
  YOKE_FUNCTION static void move(const T* from, Index from_step, T* to, int to_step, int count) {
    if constexpr (Batch > 1) {
      if (count < Batch) return move<Batch / 2>(from, from_step, to, to_step, count);
    }
    YOKE_DETAIL_NEVER_UNROLL
    for (int done = 0; done < count; done += Batch) {
      const int first = smaller(done, count - Batch);
      T values[Batch];
      YOKE_UNROLL for (int k = 0; k < Batch; ++k) values[k] = from[(first + k) * from_step];
      // Backwards, or else ptxas would wait for the first loads before it starts the last.
      YOKE_UNROLL for (int k = Batch - 1; k >= 0; --k) {
        const int place = (first + k) * to_step;
        to[place] = values[k];
      }
    }
  }

  struct Axis {
    Index extent;  ///< Of the input.
    Index stride;
    int count;  ///< Of the tile.
    int pitch;
  };

  const T* data_;
  bool by_rows_;
  Axis lines_;
  Axis along_;
  int strip_shift_;  ///< A strip is 2 to this wide.
  int last_shift_;   ///< The same for what the whole strips leave.
};

}  // namespace yoke::detail::convolution

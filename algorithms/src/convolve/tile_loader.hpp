#pragma once

// Copies the part of a tile that lies inside the input into scratch. The tile is cut into strips
// across its lines. An item keeps its place in a strip and steps down the lines, so it moves an
// element with two additions and no test.

#include <bit>
#include <cstdlib>

#include "planes.hpp"
#ifdef __CUDACC__
#include <cuda_pipeline_primitives.h>
#endif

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

  /// Starts an item's share of the tile whose corner is x(top, left).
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
      const T* from = data_ + (first_line + line) * lines_.stride + place * along_.stride;
      T* to = tile + (line * lines_.pitch + along * along_.pitch);
      const Index from_step = step * lines_.stride;
      const int to_step = step * lines_.pitch;
      const auto take = [&] {
        start_copy(from, to);
        from += from_step;
        to += to_step;
      };
      int count = ((end - 1 - line) >> (block_bits - shift)) + 1;
      YOKE_DETAIL_NEVER_UNROLL
      for (; count >= batch; count -= batch) {
        YOKE_UNROLL for (int k = 0; k < batch; ++k) take();
      }
      YOKE_DETAIL_NEVER_UNROLL
      for (; count > 0; --count) take();
    }
  }

  /// Waits for this item's share.
  YOKE_FUNCTION static void wait() {
#ifdef YOKE_DETAIL_GPU_PASS
    __pipeline_commit();
    __pipeline_wait_prior(0);
#endif
  }

 private:
  static constexpr int batch = 8;

  /// On a GPU the element takes no register, so all of an item's are in flight together.
  YOKE_FUNCTION static void start_copy(const T* from, T* to) {
#ifdef YOKE_DETAIL_GPU_PASS
    __pipeline_memcpy_async(to, from, sizeof(T));
#else
    *to = *from;
#endif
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

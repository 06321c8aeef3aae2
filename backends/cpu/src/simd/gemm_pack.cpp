// Packs GEMM's strips with vector moves, whichever way the matrix lies.

#include <cstring>

#include "gemm.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

template <int Width, class T>
HWY_INLINE void copy_whole(const T* from, T* to) {
  if constexpr (Width % width<T> == 0) {
#pragma GCC unroll 8
    for (int i = 0; i < Width; i += width<T>) store(load(from + i), to + i);
  } else {
    std::memcpy(to, from, Width * sizeof(T));
  }
}

/// A few rows at a time across the whole matrix make long runs for the hardware's prefetcher. It
/// cannot follow the writes, which matters for A's strips: they are narrow, and do not fit L2.
template <int Width, class T>
void pack_from_rows(const Matrix<const T> from, T* to, Index strip_stride) {
  constexpr Index rows_at_once = 8;
  constexpr Index strip_bytes = Width * sizeof(T);
  const Index whole = from.columns / Width * Width;
  const Index ahead = rows_at_once * from.row_stride * Index{sizeof(T)};
  const Index strips_ahead = 3 * strip_stride * Index{sizeof(T)};
  for (Index top = 0; top < from.rows; top += rows_at_once) {
    const Index bottom = smaller(top + rows_at_once, from.rows);
    T* strip = to;
    for (Index left = 0; left < whole; left += Width, strip += strip_stride) {
      for (Index k = top; k < bottom; ++k) {
        const T* source = from.data + k * from.row_stride + left;
#pragma GCC unroll 4
        for (Index line = 0; line < strip_bytes; line += cache_line_bytes) {
          prefetch<Cache::l2>(source, ahead + line);
        }
        if (Width == tile_rows) prefetch_to_write(strip + k * Width, strips_ahead);
        copy_whole<Width>(source, strip + k * Width);
      }
    }
    if (whole == from.columns) continue;
#pragma GCC unroll 8
    for (int i = 0; i < Width; i += width<T>) {
      const FirstLanes<Tag<T>> present(from.columns - whole - i);
      for (Index k = top; k < bottom; ++k) {
        const Vector<T> values = present.load(from.data + k * from.row_stride + whole + i);
        with_lanes<Tag<T>>(Width - i, [&](auto lanes) YOKE_INLINED {
          lanes.store(values, strip + k * Width + i);
        });
      }
    }
  }
}

/// Transposes squares of a vector's width in registers. Columns beyond the last repeat it.
template <int Width, class T>
void pack_from_columns(const Matrix<const T> from, T* to, Index strip_stride) {
  const Index ahead = width<T> * from.column_stride * Index{sizeof(T)};
  for (Index left = 0; left < from.columns; left += width<T>) {
    T* target = to + left / Width * strip_stride + left % Width;
    const Index columns = from.columns - left;
    const auto square = [&](Index top, Index rows, auto lanes) YOKE_INLINED {
      Vector<T> vectors[width<T>];
      const T* source = from.data + left * from.column_stride + top;
#pragma GCC unroll 16
      for (int i = 0; i < width<T>; ++i) {
        prefetch<Cache::l2>(source, ahead);
        vectors[i] = lanes.load(source);
        source += i + 1 < columns ? from.column_stride : 0;
      }
      transpose<T>(vectors);
#pragma GCC unroll 16
      for (int i = 0; i < width<T>; ++i) {
        if (i < rows) store(vectors[i], target + (top + i) * Width);
      }
    };
    Index top = 0;
    for (; top + width<T> <= from.rows; top += width<T>) square(top, width<T>, AllLanes<Tag<T>>{});
    if (top < from.rows) square(top, from.rows - top, FirstLanes<Tag<T>>(from.rows - top));
  }
}

template <int Width, class T>
void pack_strips(const Matrix<const T>& from, T* to, Index strip_stride) {
  if (from.column_stride == 1) return pack_from_rows<Width>(from, to, strip_stride);
  // An A whose k is contiguous is never packed.
  if constexpr (Width == tile_columns<T>) {
    if (from.row_stride == 1) return pack_from_columns<Width>(from, to, strip_stride);
  }
  pack_plainly(from, Width, to, strip_stride);
}

}  // namespace

template <class T>
void pack_a(const Matrix<const T>& from, T* to, Index strip_stride) {
  pack_strips<tile_rows>(from, to, strip_stride);
}

template <class T>
void pack_b(const Matrix<const T>& from, T* to, Index strip_stride) {
  pack_strips<tile_columns<T>>(from, to, strip_stride);
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(pack_a)
YOKE_DETAIL_INSTANTIATE_FOR_REALS(pack_b)

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

#include "gather.hpp"

#include <cstdlib>
#include <cstring>

#include "yoke/backends/copy_job.hpp"
#include "yoke/core/element_types.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

/// It goes through strips of columns, so that lines which it uses in part stay in the cache.
template <class T>
void gather_singly(const Matrix<const T> from, T* to, Index pitch) {
  const Index strip = from.lies_by_rows() ? from.columns : 16;
  for (Index left = 0; left < from.columns; left += strip) {
    const Index columns = smaller(strip, from.columns - left);
    for (Index row = 0; row < from.rows; ++row) {
      const T* source = from.at(row, left);
      T* target = to + row * pitch + left;
#pragma GCC unroll 4
      for (Index i = 0; i < columns; ++i) {
        std::memcpy(target + i, source + i * from.column_stride, sizeof(T));
        asm volatile("");  // Vectors of such elements are no quicker, and take long to set up.
      }
    }
  }
}

template <class T>
void copy_rows(const Matrix<const T> from, T* to, Index pitch) {
  const Index whole = (from.columns - 1) / width<T> * width<T>;
  const FirstLanes<Tag<T>> last(from.columns - whole);
  const T* source = from.data;
  for (Index row = 0; row < from.rows; ++row, source += from.row_stride, to += pitch) {
    for (Index i = 0; i < whole; i += width<T>) {
      prefetch<Cache::l2>(source + i, rows_lead_bytes);
      store(load(source + i), to + i);
    }
    last.store(last.load(source + whole), to + whole);
  }
}

/// Columns are dense. It takes a vector's width of them at a time, and prefetches the next ones.
template <class T>
void transpose_squares(const Matrix<const T> from, T* to, Index pitch, bool continues_down) {
  constexpr Index bytes = sizeof(T);
  Index ahead = width<T> * from.column_stride * bytes;
  if (from.column_stride == from.rows) ahead = larger(ahead, rows_lead_bytes);
  const auto square = [&](Index top, Index left, Index rows, Index columns, auto down, auto along)
                          YOKE_INLINED {
                            Vector<T> vectors[width<T>];
                            const T* source = from.data + left * from.column_stride + top;
#pragma GCC unroll 16
                            for (int i = 0; i < width<T>; ++i) {
                              prefetch<Cache::l2>(source, ahead);
                              vectors[i] = down.load(source);
                              source += i + 1 < columns ? from.column_stride : 0;
                            }
                            transpose<T>(vectors);
                            T* target = to + top * pitch + left;
#pragma GCC unroll 16
                            for (int i = 0; i < width<T>; ++i, target += pitch) {
                              if (i < rows) along.store(vectors[i], target);
                            }
                          };
  constexpr AllLanes<Tag<T>> all;
  for (Index left = 0; left < from.columns; left += width<T>) {
    const Index columns = from.columns - left;
    if (continues_down && columns <= width<T>)
      ahead = (from.rows - left * from.column_stride) * bytes;
    Index top = 0;
    for (; columns >= width<T> && top + width<T> <= from.rows; top += width<T>) {
      square(top, left, width<T>, width<T>, all, all);
    }
    for (; top < from.rows; top += width<T>) {
      square(top, left, from.rows - top, columns, FirstLanes<Tag<T>>(from.rows - top),
             FirstLanes<Tag<T>>(columns));
    }
  }
}

/// The most rows or columns that Highway interleaves.
constexpr Index most_interleaved = 4;

/// `Rows` rows whose columns follow each other. Returns how many columns it took.
template <int Rows, class T>
Index deinterleave(const T* from, Index columns, T* to, Index pitch) {
  const Tag<T> tag;
  Index i = 0;
  for (; i + width<T> <= columns; i += width<T>, from += Rows * width<T>) {
    Vector<T> v[Rows];
    for (int row = 0; row < Rows; ++row) prefetch(from + row * width<T>, stream_lead_bytes);
    if constexpr (Rows == 2) hn::LoadInterleaved2(tag, from, v[0], v[1]);
    if constexpr (Rows == 3) hn::LoadInterleaved3(tag, from, v[0], v[1], v[2]);
    if constexpr (Rows == 4) hn::LoadInterleaved4(tag, from, v[0], v[1], v[2], v[3]);
    for (int row = 0; row < Rows; ++row) store(v[row], to + row * pitch + i);
  }
  return i;
}

/// `Columns` dense columns into rows that follow each other. Returns how many rows it took.
template <int Columns, class T>
Index interleave(const T* from, Index stride, Index rows, T* to) {
  const Tag<T> tag;
  Index i = 0;
  for (; i + width<T> <= rows; i += width<T>, to += Columns * width<T>) {
    Vector<T> v[Columns];
    for (int column = 0; column < Columns; ++column) v[column] = load(from + column * stride + i);
    if constexpr (Columns == 2) hn::StoreInterleaved2(v[0], v[1], tag, to);
    if constexpr (Columns == 3) hn::StoreInterleaved3(v[0], v[1], v[2], tag, to);
    if constexpr (Columns == 4) hn::StoreInterleaved4(v[0], v[1], v[2], v[3], tag, to);
  }
  return i;
}

/// Columns are dense, and there are at least 2 of them and 2 rows.
template <class T>
void gather_columns(const Matrix<const T>& from, T* to, Index pitch, bool continues_down) {
  if (from.rows <= most_interleaved && from.column_stride == from.rows) {
    constexpr decltype(&deinterleave<2, T>) kernels[] = {deinterleave<2>, deinterleave<3>,
                                                         deinterleave<4>};
    const Index done = kernels[from.rows - 2](from.data, from.columns, to, pitch);
    if (done == from.columns) return;
    return gather_singly(from.block(0, done, from.rows, from.columns - done), to + done, pitch);
  }
  if (from.columns <= most_interleaved && pitch == from.columns) {
    constexpr decltype(&interleave<2, T>) kernels[] = {interleave<2>, interleave<3>, interleave<4>};
    const Index done = kernels[from.columns - 2](from.data, from.column_stride, from.rows, to);
    if (done == from.rows) return;
    return gather_singly(from.block(done, 0, from.rows - done, from.columns), to + done * pitch,
                         pitch);
  }
  const bool fills_squares = 4 * smaller(from.rows, from.columns) > width<T>;
  fills_squares ? transpose_squares(from, to, pitch, continues_down)
                : gather_singly(from, to, pitch);
}

}  // namespace

template <class T>
void gather(const Matrix<const T>& from, T* to, Index pitch, bool continues_down) {
  if constexpr (Real<T>) {
    if (from.column_stride == 1) return copy_rows(from, to, pitch);
    if constexpr (width<T> > 1) {
      if (from.row_stride == 1 && from.rows > 1 && from.columns > 1)
        return gather_columns(from, to, pitch, continues_down);
    }
  }
  gather_singly(from, to, pitch);
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(gather)
template void gather(const Matrix<const Word<1>>&, Word<1>*, Index, bool);
template void gather(const Matrix<const Word<2>>&, Word<2>*, Index, bool);
template void gather(const Matrix<const Word<16>>&, Word<16>*, Index, bool);

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

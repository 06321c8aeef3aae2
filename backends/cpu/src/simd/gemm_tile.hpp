#pragma once

// GEMM's micro-kernel, and the packed forms that it reads.
//
//   A strip: `tile_rows` rows of up to `most_depth` elements, `a_pitch` apart.
//   B strip: for each k, `tile_columns` consecutive elements.
//   Sums:    `tile_rows` rows of `tile_columns` raw accumulators.
//
// Strips are padded with zeros to whole tiles, but never along k, so each element of a tile gets
// exactly its chain of fused multiply-adds.

#include "yoke/backends/products.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {

// The accumulators take 24 of 32 vector registers, or 12 of 16.
inline constexpr bool many_registers = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64;
inline constexpr int tile_rows = many_registers ? 8 : 6;
inline constexpr int tile_vectors = many_registers ? 3 : 2;

template <class T>
inline constexpr int tile_columns = tile_vectors * width<T>;

template <class T>
inline constexpr int tile_size = tile_rows * tile_columns<T>;

/// An A strip fills half of a 32 KiB L1.
template <class T>
inline constexpr int most_depth = 2048 / sizeof(T);

/// The extra line keeps a strip's rows in different cache sets.
template <class T>
inline constexpr int a_pitch = most_depth<T> + cache_line_bytes / sizeof(T);

template <class T>
inline constexpr int a_strip_size = tile_rows * a_pitch<T>;

/// Copies `from` to rows `pitch` apart, reading along whichever way it lies in memory.
template <class In, class T>
HWY_INLINE void pack_rows(const Matrix<const In> from, T* HWY_RESTRICT to, Index pitch) {
  if constexpr (!std::is_same_v<In, T>) {
    for (Index row = 0; row < from.rows; ++row) {
      for (Index i = 0; i < from.columns; ++i) to[row * pitch + i] = *from.at(row, i);
    }
  } else if (from.column_stride == 1) {
    for (Index row = 0; row < from.rows; ++row) {
      const T* source = from.at(row, 0);
      Index i = 0;
      for (; i + width<T> <= from.columns; i += width<T>) {
        store(load(source + i), to + row * pitch + i);
      }
      if (i < from.columns) store(load_first(source + i, from.columns - i), to + row * pitch + i);
    }
  } else {
    for (Index column = 0; column < from.columns; ++column) {
      const T* source = from.at(0, column);
      for (Index row = 0; row < from.rows; ++row) {
        to[row * pitch + column] = source[row * from.row_stride];
      }
    }
  }
}

/// Packs consecutive A strips.
template <class In, class T>
void pack_a(const Matrix<const In>& a, T* strips) {
  // A transposed A is read in patches, so that each line that comes in is used whole.
  constexpr Index patch = cache_line_bytes / sizeof(T);
  const Index step = a.column_stride == 1 ? a.columns : patch;
  for (Index k = 0; k < a.columns; k += step) {
    const Index rows = a.column_stride == 1 ? a.rows : patch;
    for (Index row = 0; row < a.rows; row += rows) {
      pack_rows(a.block(row, k, smaller(rows, a.rows - row), smaller(step, a.columns - k)),
                strips + row * a_pitch<T> + k, a_pitch<T>);
    }
  }
  for (Index row = a.rows; row % tile_rows != 0; ++row) {
    for (Index k = 0; k < a.columns; ++k) strips[row * a_pitch<T> + k] = 0;
  }
}

/// Packs consecutive B strips.
template <class In, class T>
void pack_b(const Matrix<const In>& b, T* strips) {
  constexpr Index columns = tile_columns<T>;
  const Index whole = b.columns / columns * columns;
  if (whole < b.columns) {
    for (Index i = 0; i < b.rows * columns; ++i) strips[whole * b.rows + i] = 0;
  }
  // A few rows at a time across the whole panel make long runs for the hardware prefetcher.
  const Index step = b.column_stride == 1 ? 8 : b.rows;
  for (Index k = 0; k < b.rows; k += step) {
    for (Index column = 0; column < b.columns; column += columns) {
      pack_rows(b.block(k, column, smaller(step, b.rows - k), smaller(columns, b.columns - column)),
                strips + column * b.rows + k * columns, columns);
    }
  }
}

/// One tile over one panel of k.
template <class T>
struct TileWork {
  const T* a;
  const T* b;
  Index depth;
  T* sums;
  bool first;  ///< The chains start here, from 0 and not from `sums`.
  T* c;        ///< If set, the chains end here and the whole tile goes to C and not to `sums`.
  Index c_pitch;
};

/// Advances the chains in the first `Vectors` vectors of each row.
template <int Vectors, class T>
HWY_NOINLINE void multiply_tile(const TileWork<T>& work, const Scaling<T>& scaling) {
  constexpr int line = cache_line_bytes / sizeof(T);
  Vector<T> sums[tile_rows][Vectors];
  const auto each = [&](const auto& visit) HWY_ATTR {
#pragma GCC unroll 16
    for (int row = 0; row < tile_rows; ++row) {
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v) visit(sums[row][v], row, v * width<T>);
    }
  };
  const auto saved = [&](int row, int column) {
    return work.sums + row * tile_columns<T> + column;
  };
  const auto output = [&](int row, int column) { return work.c + row * work.c_pitch + column; };

  if (work.first) {
    each([](Vector<T>& sum, int, int) { sum = splat(T{0}); });
  } else {
    each([&](Vector<T>& sum, int row, int column) { sum = load(saved(row, column)); });
  }
  if (work.c != nullptr) {
    each([&](Vector<T>&, int row, int column) { __builtin_prefetch(output(row, column), 1, 2); });
  }

  const T* a = work.a;
  const T* b = work.b;
  const auto step = [&]() HWY_ATTR {
    Vector<T> b_values[Vectors];
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) b_values[v] = load(b + v * width<T>);
    each([&](Vector<T>& sum, int row, int column) {
      sum = fused(splat(a[row * a_pitch<T>]), b_values[column / width<T>], sum);
    });
    ++a;
    b += tile_columns<T>;
  };
  // The next tile's sums follow this one's. Fetch them a line at a time, behind the arithmetic.
  constexpr int unroll = 4;
  const T* ahead = work.sums + tile_size<T>;
  const T* ahead_end = ahead + tile_size<T>;
  Index left = work.depth;
  for (; left >= unroll; left -= unroll) {
    if (ahead < ahead_end) {
      __builtin_prefetch(ahead, 1, 2);
      ahead += line;
    }
#pragma GCC unroll 4
    for (int u = 0; u < unroll; ++u) step();
  }
  for (; left > 0; --left) step();

  const Vector<T> alpha = splat(scaling.alpha);
  if (work.c == nullptr) {
    each([&](Vector<T>& sum, int row, int column) { store(sum, saved(row, column)); });
  } else if (scaling.beta == 0) {
    each([&](Vector<T>& sum, int row, int column) {
      store(hn::Mul(alpha, sum), output(row, column));
    });
  } else {
    each([&](Vector<T>& sum, int row, int column) {
      T* c = output(row, column);
      store(fused(alpha, sum, hn::Mul(splat(scaling.beta), load(c))), c);
    });
  }
}

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

#pragma once

// What GEMM needs from an instruction set.
//
// A register tile of C is a strip of A's rows times a strip of B's columns. Strips may be read
// where they lie, or from a packed copy: for each k in turn, the strip's elements side by side. The
// last strip is padded to whole vectors, with values whose sums are dropped. Nothing is padded
// along k, so each element of C gets exactly its chain of fused multiply-adds.

#include "../residency.hpp"
#include "yoke/backends/products.hpp"

namespace yoke::detail::cpu {

struct TileShape {
  Index rows;
  Index columns;
  Index lanes;  ///< Of one vector.
  Index element_bytes;
  bool masks;  ///< Whether kernels can read a row of B that ends in a partial vector.
};

/// Element i of strip s at depth k is at `data + s * strip_stride + i * stride + k * step`.
template <class T>
struct Strips {
  const T* data;
  Index strip_stride;
  Index stride;
  Index step;

  static Strips packed(const T* data, Index width, Index depth) {
    return {data, width * depth, 1, width};
  }

  /// The columns of a matrix, where they lie.
  static Strips of_columns(const Matrix<const T>& matrix, Index width) {
    return {matrix.data, width * matrix.column_stride, matrix.column_stride, matrix.row_stride};
  }
};

template <class T>
struct Rows {
  T* data;
  Index pitch;
};

/// end = alpha·(start + A·B) + beta·end, where the chains go on from `start`.
template <class T>
struct Panel {
  Index rows;
  Index columns;
  Index depth;
  Strips<T> a;
  Strips<T>
      b;  ///< Its stride is 1, and unless the tile `masks`, its last vector can be read whole.
  Rows<const T> start;  ///< Null if the chains start from 0. It may be `end`.
  Rows<T> end;
  T alpha;
  T beta;
};

template <class T>
struct TileKernels {
  /// Packs a matrix's columns into strips that lie `strip_stride` apart.
  using Pack = void (*)(const Matrix<const T>& from, T* to, Index strip_stride);

  TileShape tile;
  Pack pack_a;  ///< Takes A transposed.
  Pack pack_b;
  void (*multiply_nearby)(const Panel<T>&);

  /// For a packed B, where A and the sums come from beyond L2 and are worth prefetching.
  void (*multiply_distant)(const Panel<T>&);

  /// Runs a batch of small products on the calling thread, with no plan and no workspace. C's rows
  /// are dense, and alpha is not 0.
  void (*multiply_small)(const ProductJob<T>&, Residency);
};

/// No side of a small product is longer.
inline constexpr Index most_small_side = 128;

/// Does what a `Pack` does, for any strides and element type, an element at a time.
template <class In, class T>
void pack_plainly(const Matrix<const In>& from, Index width, T* to, Index strip_stride) {
  for (Index left = 0; left < from.columns; left += width, to += strip_stride) {
    const Index columns = smaller(width, from.columns - left);
    for (Index k = 0; k < from.rows; ++k) {
      for (Index i = 0; i < columns; ++i) to[k * width + i] = *from.at(k, left + i);
      for (Index i = columns; i < width; ++i) to[k * width + i] = 0;
    }
  }
}

}  // namespace yoke::detail::cpu

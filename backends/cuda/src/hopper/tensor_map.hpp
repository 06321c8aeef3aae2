#pragma once

// Describes matrices to Hopper's tensor memory accelerator.

#include <cstddef>
#include <optional>

#include "yoke/backends/products.hpp"

namespace yoke::detail::cuda {

/// A CUtensorMap.
struct alignas(128) TensorMap {
  std::byte opaque[128];
};

/// A box's lines are this long. In shared memory, the 16-byte packets of line l are exchanged by
/// an exclusive or with l % 8.
inline constexpr int box_line_bytes = 128;

/// `count` matrices that lie `stride` elements apart, as lines of neighbouring elements.
struct Lines {
  const void* data;
  Index element_bytes;
  Index elements;
  Index lines;
  Index element_stride;
  Index line_stride;
  Index count = 1;
  Index stride = 0;
};

/// Rows if the matrix lies by rows, and else columns.
template <class T>
Lines lines_of(const Matrix<T>& matrix, Index count = 1, Index stride = 0) {
  const Matrix<T> m = matrix.lies_by_rows() ? matrix : matrix.transposed();
  return {m.data, sizeof(T), m.columns, m.rows, m.column_stride, m.row_stride, count, stride};
}

/// A map with boxes of `box_lines` lines. None unless every line is dense and aligned to 16 bytes.
std::optional<TensorMap> make_tensor_map(const Lines& lines, int box_lines);

}  // namespace yoke::detail::cuda

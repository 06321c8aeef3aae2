#pragma once

#include "yoke/core/config.hpp"

namespace yoke::detail {

template <class T>
struct Matrix {
  T* data;
  Index rows;
  Index columns;
  Index row_stride;
  Index column_stride;

  YOKE_FUNCTION T* at(Index row, Index column) const {
    return data + (row * row_stride + column * column_stride);
  }

  YOKE_FUNCTION Matrix transposed() const {
    return {data, columns, rows, column_stride, row_stride};
  }

  YOKE_FUNCTION Matrix block(Index row, Index column, Index height, Index width) const {
    return {at(row, column), height, width, row_stride, column_stride};
  }

  /// Whether stepping along a row stays closer in memory than stepping down a column.
  YOKE_FUNCTION bool lies_by_rows() const {
    return larger(column_stride, -column_stride) <= larger(row_stride, -row_stride);
  }
};

}  // namespace yoke::detail

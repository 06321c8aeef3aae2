#pragma once

// Operands as a kernel gets them: checked, and reduced to addresses and strides.

#include <type_traits>

#include "yoke/core/config.hpp"

namespace yoke::detail {

// A short kernel waits for its job's addresses and size. Stored and loaded a word at a time, they
// reach it at once. g++ would join neighbours into vectors, which costs 5 ns if both sides do, and
// 25 ns if only the load does.

template <class T>
[[gnu::always_inline]] inline void set_alone(T& field, std::type_identity_t<T> value) {
  static_cast<volatile T&>(field) = value;
}

template <class T>
[[gnu::always_inline]] inline T get_alone(const T& field) {
  return static_cast<const volatile T&>(field);
}

/// A scalar argument: a value, or the address of one that is read when the kernel runs.
template <class T>
struct Scalar {
  T value{};
  const T* address = nullptr;

  YOKE_FUNCTION T get() const { return address != nullptr ? *address : value; }
};

/// A matrix with any strides, which count elements.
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

  /// The stride of an extent of 1 is arbitrary. This makes it the longer one, so that it misleads
  /// no choice of kernel.
  Matrix tidied() const {
    if (rows == 0 || columns == 0) return {nullptr, rows, columns, 0, 0};
    const Index across = columns == 1 ? rows * row_stride : column_stride;
    return {data, rows, columns, rows == 1 ? columns * across : row_stride, across};
  }

  /// Whether stepping along a row stays closer in memory than stepping down a column.
  YOKE_FUNCTION bool lies_by_rows() const {
    return larger(column_stride, -column_stride) <= larger(row_stride, -row_stride);
  }
};

/// The loops over the elements of `Operands` views of one shape, numbered from 0 with the last
/// dimension fastest. Front functions merge dimensions where they can, so dense data arrives with
/// rank 1.
template <int Operands>
struct LoopNest {
  /// A copy adds a dimension for the words of an element.
  static constexpr int most_dimensions = max_rank + 1;

  struct Offsets {
    Index of[Operands];
  };

  int rank;  ///< At least 1.
  Index size;
  Index extents[most_dimensions];  ///< Set up to the rank.
  Index strides[Operands][most_dimensions];

  /// One dimension, along which every operand has stride 1.
  static LoopNest line(Index size) {
    LoopNest nest{};
    nest.rank = 1;
    nest.size = nest.extents[0] = size;
    for (auto& strides : nest.strides) strides[0] = 1;
    return nest;
  }

  void clear_beyond_rank() {
    for (int d = rank; d < most_dimensions; ++d) {
      extents[d] = 0;
      for (auto& of_operand : strides) of_operand[d] = 0;
    }
  }

  YOKE_FUNCTION Index inner_stride(int operand) const { return strides[operand][rank - 1]; }

  YOKE_FUNCTION bool unit_inner_strides() const {
    for (int operand = 0; operand < Operands; ++operand) {
      if (inner_stride(operand) != 1) return false;
    }
    return true;
  }

  YOKE_FUNCTION bool contiguous() const { return rank == 1 && unit_inner_strides(); }

  /// Where element number `position` is in each operand.
  YOKE_FUNCTION Offsets offsets(Index position) const {
    Offsets result{};
    for (int d = rank - 1; d >= 0; --d) {
      const Index outer = d > 0 ? position / extents[d] : 0;
      const Index subscript = position - outer * extents[d];
      for (int operand = 0; operand < Operands; ++operand) {
        result.of[operand] += subscript * strides[operand][d];
      }
      position = outer;
    }
    return result;
  }

  /// The stride between two runs along the last dimension.
  Index row_stride(int operand) const { return strides[operand][larger(rank - 2, 0)]; }

  /// Calls `visit(offsets, rows, columns)` for the fewest rectangles of the last two dimensions
  /// that make up [begin, end).
  template <class Visit>
  void for_each_block(Index begin, Index end, const Visit& visit) const {
    const Index length = extents[rank - 1];
    while (begin < end) {
      const Index columns = smaller(length - (rank > 1 ? begin % length : begin), end - begin);
      Index rows = 1;
      if (rank > 1 && columns == length) {
        const Index height = extents[rank - 2];
        rows = smaller(height - begin / length % height, (end - begin) / length);
      }
      visit(offsets(begin), rows, columns);
      begin += rows * columns;
    }
  }

  /// Calls `visit(offsets, count)` for each run along the last dimension within [begin, end).
  template <class Visit>
  void for_each_run(Index begin, Index end, const Visit& visit) const {
    for_each_block(begin, end, [&](Offsets at, Index rows, Index columns) {
      for (Index row = 0; row < rows; ++row) {
        visit(at, columns);
        for (int operand = 0; operand < Operands; ++operand) at.of[operand] += row_stride(operand);
      }
    });
  }
};

}  // namespace yoke::detail

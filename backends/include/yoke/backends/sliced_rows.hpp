#pragma once

// How a SparseMatrix keeps its rows. The short ones are in sliced ELLPACK (SELL; Kreutzer et al.,
// arXiv 1307.6209), but with no padding.
//
// A slice is `height` neighbouring rows. It holds the first entry of each, then the second of each,
// and so on, so that the rows' chains advance together over contiguous memory. Past the shortest
// row, a GPU's slice goes on so with the rows that are left. A CPU's has the rest row by row.
//
// A GPU's slice may be banded: each column is then kept in 16 bits, as its gap from the one before
// it in the row, and the first from the slice's base. The gaps fill the first half of the slice's
// part of the columns. That spares a sixth of the reading in doubles, and a quarter in floats.
//
// On a structured mesh, most of a CPU's slices have the columns of an earlier one, shifted. They
// read those instead, from the cache, which spares a third in doubles and a half in floats.

#include <cstdint>

#include "yoke/backends/products.hpp"

namespace yoke::detail {

/// A row of up to so many entries is one chain. Stored results depend on it: it cannot change.
inline constexpr int most_chained_entries = 128;

/// Stands for the length of a longer row, which has no entries in its slice.
inline constexpr std::uint8_t long_row = 255;

inline constexpr int gpu_slice_height = 32;  ///< A warp.
inline constexpr int cpu_slice_height = 8;   ///< Enough chains to hide a multiply-add's latency.

using ColumnGap = std::uint16_t;

/// Stands for the base of a slice that is not banded.
inline constexpr std::int32_t no_base = -1;

/// Whose columns a slice reads, and what it adds to each. It may be its own, with a shift of 0.
struct SliceModel {
  std::int32_t slice;
  std::int32_t shift;  ///< Not negative.
  bool diagonal;       ///< Whether each step's columns are consecutive, as a stencil's are.
};

YOKE_FUNCTION inline int entries_in_slice(std::uint8_t length) {
  return length == long_row ? 0 : length;
}

/// The first i below `count` for which `holds(i)`, or else `count`. It must hold from there on.
template <class Condition>
YOKE_FUNCTION Index first_where(Index count, const Condition& holds) {
  Index low = 0;
  while (low < count) {
    const Index middle = low + (count - low) / 2;
    if (holds(middle)) {
      count = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

struct Slices {
  Index rows;
  int height;
  const std::uint8_t* lengths;  ///< Of each row, and then zeros that fill the last slice.
  const Index* starts;          ///< Of each slice, and then the end. A GPU's are aligned.
  const std::int32_t* bases;    ///< Of each slice. Null on a CPU.
  const SliceModel* models;     ///< Of each slice. Null on a GPU.

  YOKE_FUNCTION Index count() const { return ceil_div(rows, height); }

  /// Calls `visit(j, position)` for each entry j of a short row, in order.
  template <class Visit>
  YOKE_FUNCTION void for_each_entry(Index row, const Visit& visit) const {
    const Index slice = row / height;
    const auto lane = static_cast<int>(row - slice * height);
    const int length = entries_in_slice(lengths[row]);
    // The entries are evenly spaced until another row of the slice ends.
    for (int j = 0; j < length;) {
      int offset = 0;
      int spacing = 0;
      int until = length;
      int offset_by_rows = 0;
      for (int other = 0; other < height; ++other) {
        const int theirs = entries_in_slice(lengths[slice * height + other]);
        offset += smaller(theirs, other < lane ? j + 1 : j);
        spacing += theirs > j ? 1 : 0;
        until = theirs > j ? smaller(until, theirs) : until;
        offset_by_rows += other < lane ? theirs : j;
      }
      if (height == cpu_slice_height && spacing < height) {
        offset = offset_by_rows;
        spacing = 1;
        until = length;
      }
      for (; j < until; ++j, offset += spacing) visit(j, starts[slice] + offset);
    }
  }
};

/// The rows that the slices lack. Each is contiguous, and is summed as `dot` sums, so the leaves of
/// the reduction tree are the units of work.
struct LongRows {
  struct Leaf {
    Index number;  ///< Of its row among the long ones.
    Index start;
    int count;
  };

  Index count;
  Index leaves;
  const Index* rows;           ///< Ascending.
  const Index* starts;         ///< Of each, and then the end of the last.
  const Index* first_leaves;   ///< Of each, and then `leaves`.
  const std::int32_t* owners;  ///< Each leaf's `number`.

  YOKE_FUNCTION Index leaves_of(Index number) const {
    return first_leaves[number + 1] - first_leaves[number];
  }

  YOKE_FUNCTION Leaf leaf(Index i) const {
    const Index number = owners[i];
    const Index start = starts[number] + (i - first_leaves[number]) * leaf_size;
    return {number, start, static_cast<int>(smaller(starts[number + 1] - start, Index{leaf_size}))};
  }
};

/// y = alpha·A·x + beta·y, where y is not empty.
template <class T>
struct SpmvJob {
  Scalar<T> alpha;
  Scalar<T> beta;
  Slices slices;
  LongRows long_rows;
  const std::int32_t* columns;
  const T* values;
  const T* x;
  T* y;
  Index x_stride;
  Index y_stride;
  T* leaf_sums;  ///< Workspace for all the leaves. Null if no row has several.

  /// Takes a long row's total.
  YOKE_FUNCTION void finish_long_row(Index number, T total) const {
    T* const element = y + long_rows.rows[number] * y_stride;
    *element = Epilogue<T>(alpha, beta)(total + T{0}, element);  // As DotOf::finish does.
  }

  YOKE_FUNCTION void finish_leaf(Index i, Index number, T sum) const {
    if (long_rows.leaves_of(number) == 1) return finish_long_row(number, sum);
    leaf_sums[i] = sum;
  }
};

}  // namespace yoke::detail

#pragma once

#include "yoke/convolve.hpp"
#include "yoke/parallel_blocks.hpp"

// No compiler unrolls the loop that follows.
#ifdef YOKE_DETAIL_GPU_PASS
#define YOKE_DETAIL_NEVER_UNROLL _Pragma("unroll 1")
#else
#define YOKE_DETAIL_NEVER_UNROLL YOKE_DETAIL_KEEP_LOOP
#endif

namespace yoke::detail::convolution {

inline constexpr int block_bits = 8;
inline constexpr int block_items = 1 << block_bits;

template <class T>
using Plane = View<T, 2, Layout::strided>;

/// The operands. A vector is a matrix of one row.
template <class T>
struct Planes {
  Plane<const T> filter;
  Plane<const T> x;
  Plane<T> y;
  Boundary boundary;

  YOKE_FUNCTION Index inside(Index i, Index extent) const {
    if (boundary == Boundary::nearest) return i < 0 ? 0 : smaller(i, extent - 1);
    const Index remainder = i % extent;
    return remainder < 0 ? remainder + extent : remainder;
  }

  YOKE_FUNCTION T padded(Index i, Index j) const {
    if (i >= 0 && i < x.extent(0) && j >= 0 && j < x.extent(1)) return x(i, j);
    return boundary == Boundary::zero ? T{0} : x(inside(i, x.extent(0)), inside(j, x.extent(1)));
  }
};

}  // namespace yoke::detail::convolution

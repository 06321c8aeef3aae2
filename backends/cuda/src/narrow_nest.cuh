#pragma once

// A GPU divides slowly, and has only 32-bit arithmetic. So a loop nest whose positions and offsets
// fit 31 bits finds its elements by multiplication. A larger one keeps to `LoopNest::offsets`.

#include <cstdlib>
#include <limits>

#include "yoke/backends/operands.hpp"
#include "yoke/cuda/tiling.hpp"

namespace yoke::detail::cuda {

/// Where `Count` elements are in each operand.
template <class Offset, int Operands, int Count>
struct Places {
  Offset of[Operands][Count];
};

template <int Operands>
struct NarrowNest {
  static constexpr int most_dimensions = LoopNest<Operands>::most_dimensions;

  /// With room for offsets that go `reach` further.
  static bool holds(const LoopNest<Operands>& nest, Index reach = 0) {
    constexpr Index most = std::numeric_limits<int>::max();
    bool fits = nest.size > 0 && nest.size <= most;
    for (const auto& strides : nest.strides) {
      Index span = reach;
      for (int d = 0; d < nest.rank; ++d) span += (nest.extents[d] - 1) * std::abs(strides[d]);
      fits = fits && span <= most;
    }
    return fits;
  }

  NarrowNest() = default;

  explicit NarrowNest(const LoopNest<Operands>& nest) : rank(nest.rank) {
    for (int d = 0; d < rank; ++d) {
      extents[d] = Divider(nest.extents[d]);
      for (int i = 0; i < Operands; ++i) {
        const Index passed = d + 1 < rank ? nest.extents[d + 1] * nest.strides[i][d + 1] : 0;
        jumps[i][d] = static_cast<unsigned>(nest.strides[i][d] - passed);
      }
    }
  }

  /// For a nest of rank 2.
  __device__ Places<int, Operands, 1> in_matrix(unsigned row, unsigned column) const {
    Places<int, Operands, 1> places;
    for (int i = 0; i < Operands; ++i) {
      const unsigned row_stride = jumps[i][0] + extents[1].divisor * jumps[i][1];
      places.of[i][0] = static_cast<int>(row * row_stride + column * jumps[i][1]);
    }
    return places;
  }

  int rank = 0;
  Divider extents[most_dimensions] = {};

  /// A dimension's stride, less what the faster ones have gone by then, modulo 2^32. With these an
  /// offset needs quotients alone.
  unsigned jumps[Operands][most_dimensions] = {};
};

/// The places of elements `position(0)` to `position(Count - 1)`. That of one which the nest lacks
/// means nothing.
template <int Count, int Operands, class Position>
__device__ Places<int, Operands, Count> locate(const NarrowNest<Operands>& nest,
                                               const Position& position) {
  unsigned numbers[Count];
  Places<int, Operands, Count> places{};
#pragma unroll
  for (int k = 0; k < Count; ++k) numbers[k] = static_cast<unsigned>(position(k));
#pragma unroll 1
  for (int d = nest.rank - 1;; --d) {
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      for (int i = 0; i < Operands; ++i) {
        places.of[i][k] = static_cast<int>(places.of[i][k] + numbers[k] * nest.jumps[i][d]);
      }
    }
    if (d == 0) return places;
#pragma unroll
    for (int k = 0; k < Count; ++k) nest.extents[d].split(numbers[k]);
  }
}

template <int Count, int Operands, class Position>
__device__ Places<Index, Operands, Count> locate(const LoopNest<Operands>& nest,
                                                 const Position& position) {
  Places<Index, Operands, Count> places;
#pragma unroll
  for (int k = 0; k < Count; ++k) {
    const auto offsets = nest.offsets(position(k));
    for (int i = 0; i < Operands; ++i) places.of[i][k] = offsets.of[i];
  }
  return places;
}

}  // namespace yoke::detail::cuda

#pragma once

// A block's tile of a loop nest that an input crosses. Each operand moves in the order of its own
// memory, and one that crosses is turned in shared memory. The tile's sides are powers of two, and
// square unless the nest is thin.

#include <bit>
#include <optional>

#include "narrow_nest.cuh"
#include "yoke/backends/crossing.hpp"
#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {

inline constexpr int tile_threads = 256;

/// A thread keeps 64 bytes of an operand in flight, if they are words of 4 or more.
template <class T>
inline constexpr int tile_batch = 64 / larger(static_cast<int>(sizeof(T)), 4);

template <int Operands>
struct CrossedTiles {
  NarrowNest<Operands + 2> corners;
  Index count;
  int extents[2];  ///< Of the nest's rows and columns.
  int bits[2];     ///< The logarithms of a tile's.
  int strides[Operands][2];
  bool crosses[Operands];
};

/// Nothing if no input crosses, if a tile would be mostly empty, or if the nest is not narrow.
template <class T, int Operands>
std::optional<CrossedTiles<Operands>> plan_tiles(const LoopNest<Operands>& nest) {
  constexpr Index area = Index{tile_threads} * tile_batch<T>;
  constexpr Index side = 64;
  const Crossing crossing = first_crossing(nest, Operands - 1, sizeof(T));
  if (!crossing || !NarrowNest<Operands>::holds(nest)) return std::nullopt;
  const int dimensions[] = {crossing.dimension, nest.rank - 1};
  const Index height = nest.extents[dimensions[0]];
  const Index length = nest.extents[dimensions[1]];
  const Index columns =
      smaller(power_of_two_above(length), area / smaller(power_of_two_above(height), side));
  const Index sides[] = {area / columns, columns};
  if (4 * smaller(height, sides[0]) * smaller(length, sides[1]) < area) return std::nullopt;

  const LoopNest<Operands + 2> corners = tile_corners(nest, crossing.dimension, sides[0], sides[1]);
  CrossedTiles<Operands> tiles{NarrowNest(corners), corners.size, {}, {}, {}, {}};
  for (int axis = 0; axis < 2; ++axis) {
    tiles.extents[axis] = static_cast<int>(nest.extents[dimensions[axis]]);
    tiles.bits[axis] = std::countr_zero(static_cast<unsigned>(sides[axis]));
    for (int i = 0; i < Operands; ++i)
      tiles.strides[i][axis] = static_cast<int>(nest.strides[i][dimensions[axis]]);
  }
  for (int i = 0; i + 1 < Operands; ++i)
    tiles.crosses[i] = std::abs(tiles.strides[i][0]) < std::abs(tiles.strides[i][1]);
  return tiles;
}

/// The last operand is the output. All of a block's threads call each function together.
template <class T, int Operands>
class CrossedTile {
 public:
  using Batch = T[tile_batch<T>];

  __device__ explicit CrossedTile(const CrossedTiles<Operands>& tiles)
      : tiles_(tiles), corner_(locate<1>(tiles.corners, [](int) { return blockIdx.x; })) {}

  __device__ void load(int operand, const T* data, Batch& values) const {
    for_each_present(operand, [&](int k, int offset) { values[k] = data[offset]; });
  }

  /// Gives each thread the elements of an input that it has of the output.
  __device__ void turn(int operand, Batch& values) const {
    if (!tiles_.crosses[operand]) return;
    // The padding after each column spreads a warp's reads over the banks.
    T* const shared = shared_values<T, tile_threads * tile_batch<T> * 3 / 2>();
    const int padding = larger(warp_size >> tiles_.bits[1], 1);
    const int pitch = (1 << tiles_.bits[0]) + padding;
#pragma unroll
    for (int k = 0; k < tile_batch<T>; ++k)
      shared[number(k) + (number(k) >> tiles_.bits[0]) * padding] = values[k];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < tile_batch<T>; ++k) {
      values[k] =
          shared[(number(k) & ((1 << tiles_.bits[1]) - 1)) * pitch + (number(k) >> tiles_.bits[1])];
    }
    if (operand + 2 < Operands && tiles_.crosses[operand + 1]) __syncthreads();
  }

  __device__ void store(const Batch& values, T* data) const {
    for_each_present(Operands - 1, [&](int k, int offset) { data[offset] = values[k]; });
  }

 private:
  __device__ static int number(int k) { return static_cast<int>(threadIdx.x) + k * tile_threads; }

  /// Calls `visit(k, offset)` for the thread's elements that the nest has.
  template <class Visit>
  __device__ void for_each_present(int operand, const Visit& visit) const {
    const int fast = tiles_.crosses[operand] ? 0 : 1;
    const int rows = tiles_.extents[0] - corner_.of[Operands][0];
    const int columns = tiles_.extents[1] - corner_.of[Operands + 1][0];
    const int bits = tiles_.bits[fast];
#pragma unroll
    for (int k = 0; k < tile_batch<T>; ++k) {
      const int along = number(k) & ((1 << bits) - 1);
      const int line = number(k) >> bits;
      if (along < (fast == 0 ? rows : columns) && line < (fast == 0 ? columns : rows)) {
        visit(k, corner_.of[operand][0] + along * tiles_.strides[operand][fast] +
                     line * tiles_.strides[operand][1 - fast]);
      }
    }
  }

  const CrossedTiles<Operands>& tiles_;
  Places<int, Operands + 2, 1> corner_;
};

}  // namespace yoke::detail::cuda

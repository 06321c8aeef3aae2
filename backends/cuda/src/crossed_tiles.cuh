#pragma once

// A block's tile of a loop nest that an input crosses. Each operand moves in the order of its own
// memory, and one that crosses is turned in shared memory. The tile's sides are powers of two.

#include <bit>
#include <optional>

#include "narrow_nest.cuh"
#include "packet.cuh"
#include "yoke/backends/crossing.hpp"
#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {

inline constexpr int tile_threads = 256;

/// Left to itself, the compiler would save registers and keep fewer loads in flight.
inline constexpr int resident_tiles = 4;

/// A thread keeps 64 bytes of an operand in flight, if they are words of 4 or more.
template <class T>
inline constexpr int tile_batch = 64 / larger(static_cast<int>(sizeof(T)), 4);

/// How the threads go through a tile along one of its axes.
struct TileWalk {
  int thread_bits;  ///< The logarithm of the threads along that axis.
  int steps[2];     ///< The rows and the columns from one of a thread's elements to its next.

  static TileWalk along(int axis, const Index (&sides)[2]) {
    const bool is_thin = sides[axis] > tile_threads;
    const Index threads = is_thin ? tile_threads / sides[1 - axis] : sides[axis];
    TileWalk walk{std::countr_zero(static_cast<unsigned>(threads)), {}};
    walk.steps[is_thin ? axis : 1 - axis] =
        static_cast<int>(is_thin ? threads : tile_threads / threads);
    return walk;
  }
};

template <int Operands>
struct CrossedTiles {
  NarrowNest<Operands + 2> corners;
  Index count;
  int extents[2];  ///< Of the nest's rows and columns.
  int columns;     ///< Of a tile.
  int pitch;       ///< Of a column in shared memory. Its padding spreads a row over the banks.
  TileWalk down;
  TileWalk across;
  unsigned phase;  ///< The output's address, in elements.
  int strides[Operands][2];
  bool crosses[Operands];
};

/// Nothing if no input crosses, if a tile would be mostly empty, or if the nest is not narrow.
template <class T, int Operands>
std::optional<CrossedTiles<Operands>> plan_tiles(const LoopNest<Operands>& nest, const T* output) {
  constexpr Index area = Index{tile_threads} * tile_batch<T>;
  const Crossing crossing = first_crossing(nest, Operands - 1, sizeof(T));
  if (!crossing || !NarrowNest<Operands>::holds(nest)) return std::nullopt;
  const int dimensions[] = {crossing.dimension, nest.rank - 1};
  const Index height = nest.extents[dimensions[0]];
  const Index length = nest.extents[dimensions[1]];
  // A tile is wider where the output's rows start within a sector, since that makes fewer ends.
  const bool is_aligned = (reinterpret_cast<std::uintptr_t>(output) |
                           nest.strides[Operands - 1][dimensions[0]] * sizeof(T)) %
                              sector_bytes ==
                          0;
  const Index side = is_aligned ? 64 : 32;
  const Index columns =
      smaller(power_of_two_above(length), area / smaller(power_of_two_above(height), side));
  const Index sides[] = {area / columns, columns};
  if (4 * smaller(height, sides[0]) * smaller(length, sides[1]) < area) return std::nullopt;

  const LoopNest<Operands + 2> corners = tile_corners(nest, crossing.dimension, sides[0], sides[1]);
  CrossedTiles<Operands> tiles{
      .corners = NarrowNest(corners),
      .count = corners.size,
      .extents = {static_cast<int>(height), static_cast<int>(length)},
      .columns = static_cast<int>(columns),
      .pitch = static_cast<int>(sides[0] + larger(warp_size / columns, Index{1})),
      .down = TileWalk::along(0, sides),
      .across = TileWalk::along(1, sides),
      .phase = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(output) / sizeof(T)),
      .strides = {},
      .crosses = {}};
  for (int axis = 0; axis < 2; ++axis) {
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
    data = at_corner(operand, data);
    const auto take = [&](int k, int offset) { values[k] = data[offset]; };
    tiles_.crosses[operand] ? for_each_present<true>(operand, take)
                            : for_each_present<false>(operand, take);
  }

  /// Gives each thread the elements of an input that it has of the output.
  __device__ void turn(int operand, Batch& values) const {
    if (!tiles_.crosses[operand]) return;
    T* const shared = shared_values<T, tile_threads * tile_batch<T> * 3 / 2>();
    for_each<true>(
        [&](int k, int row, int column) { shared[column * tiles_.pitch + row] = values[k]; });
    __syncthreads();
    for_each<false>(
        [&](int k, int row, int column) { values[k] = shared[column * tiles_.pitch + row]; });
    if (operand + 2 < Operands && tiles_.crosses[operand + 1]) __syncthreads();
  }

  __device__ void store(const Batch& values, T* data) const {
    data = at_corner(Operands - 1, data);
    for_each_present<false>(Operands - 1, [&](int k, int offset) { data[offset] = values[k]; });
  }

 private:
  /// The compiler must not see through this, or it adds the corner anew for each element.
  template <class Element>
  __device__ Element* at_corner(int operand, Element* data) const {
    data += corner_.of[operand][0];
    asm("" : "+l"(data));
    __builtin_assume(__isGlobal(data));
    return data;
  }

  /// Calls `visit(k, row, column)` for the thread's elements. A store to part of a sector is slow,
  /// so each row is rotated until the warps' stores start on one.
  template <bool Down, class Visit>
  __device__ void for_each(const Visit& visit) const {
    constexpr unsigned sector = sector_bytes / sizeof(T);
    const TileWalk& walk = Down ? tiles_.down : tiles_.across;
    const auto along = static_cast<int>(threadIdx.x & ((1U << walk.thread_bits) - 1));
    const auto line = static_cast<int>(threadIdx.x >> walk.thread_bits);
    const unsigned start = tiles_.phase + corner_.of[Operands - 1][0];
#pragma unroll
    for (int k = 0; k < tile_batch<T>; ++k) {
      const int row = (Down ? along : line) + k * walk.steps[0];
      const int column = (Down ? line : along) + k * walk.steps[1];
      const unsigned shift =
          (start + static_cast<unsigned>(row) * tiles_.strides[Operands - 1][0]) % sector;
      visit(k, row, Down ? column : (column - static_cast<int>(shift)) & (tiles_.columns - 1));
    }
  }

  /// Calls `visit(k, offset)` for those that the nest has. The offset is from the tile's corner.
  template <bool Down, class Visit>
  __device__ void for_each_present(int operand, const Visit& visit) const {
    const int rows = tiles_.extents[0] - corner_.of[Operands][0];
    const int columns = tiles_.extents[1] - corner_.of[Operands + 1][0];
    for_each<Down>([&](int k, int row, int column) {
      const unsigned offset = static_cast<unsigned>(row) * tiles_.strides[operand][0] +
                              static_cast<unsigned>(column) * tiles_.strides[operand][1];
      if (row < rows && column < columns) visit(k, static_cast<int>(offset));
    });
  }

  const CrossedTiles<Operands>& tiles_;
  Places<int, Operands + 2, 1> corner_;
};

}  // namespace yoke::detail::cuda

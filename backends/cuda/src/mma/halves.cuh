#pragma once

// The Multistage kernel's parts for 16-bit numbers, for themselves and for `Math::fast`.

#include "gemm/staged_rows.cuh"
#include "mma/multistage.cuh"

namespace yoke::detail::cuda {

/// A warp's patch of 16x8 products.
template <class Shape, class ASlab, class BSlab, int WarpRows, int WarpColumns>
class HalfCores {
  using In = typename Shape::Input;
  static constexpr int down = WarpRows / 16;
  static constexpr int across = WarpColumns / 8;
  static constexpr int warps_across = Shape::columns / WarpColumns;

 public:
  static constexpr int step_depth = 16;
  static constexpr int threads = Shape::rows / WarpRows * warps_across * warp_size;

  using Sums = float[down][4 * across];

  struct Fragments {
    unsigned a[Shape::planes][down][4];
    unsigned b[Shape::planes][across / 2][4];  ///< Each holds those of two products.
  };

  __device__ explicit HalfCores(int thread)
      : top_(thread / warp_size / warps_across * WarpRows),
        left_(thread / warp_size % warps_across * WarpColumns),
        a_mine_(line_of<ASlab>(top_ + thread / 8 % 2 * 8, thread / 16 % 2 * 8, thread % 8)),
        b_mine_(line_of<BSlab>(left_ + thread / 16 % 2 * 8, thread / 8 % 2 * 8, thread % 8)) {}

  __device__ void read(Fragments& fragments, const std::byte* a, const std::byte* b, int k) const {
#pragma unroll
    for (int plane = 0; plane < Shape::planes; ++plane) {
      read_squares<ASlab>(fragments.a[plane], a + plane * Shape::plane_bytes, a_mine_, k);
      read_squares<BSlab>(fragments.b[plane], b + plane * Shape::plane_bytes, b_mine_, k);
    }
  }

  __device__ static void multiply(Sums& sums, const Fragments& fragments) {
#pragma unroll
    for (int i = 0; i < down; ++i) {
      const auto add_row = [&](float* row, int a_plane, int b_plane) {
#pragma unroll
        for (int step = 0; step < across; ++step) {
          // Turning at the end of each row lets every instruction reuse an operand of the last.
          const int j = i % 2 == 0 ? step : across - 1 - step;
          multiply_add<In>(row + 4 * j, fragments.a[a_plane][i],
                           fragments.b[b_plane][j / 2] + j % 2 * 2);
        }
      };
      if constexpr (Shape::planes == 1) {
        add_row(sums[i], 0, 0);
      } else {
        // Tensor cores truncate as they add, so the small products come first, and the long sum is
        // kept by ordinary additions.
        float part[4 * across] = {};
        add_row(part, 1, 0);
        add_row(part, 0, 1);
        add_row(part, 0, 0);
#pragma unroll
        for (int j = 0; j < 4 * across; ++j) sums[i][j] += part[j];
      }
    }
  }

  /// It overwrites the start of shared memory.
  template <class Writer>
  __device__ void write(const Writer& writer, const Sums& sums, const WorkTile& work_tile,
                        const SplitScales* scales) const {
    constexpr int staged = staged_rows * WarpColumns;
    static_assert(threads / warp_size * staged * sizeof(float) <= Shape::shared_bytes);
    float* staging = reinterpret_cast<float*>(dynamic_shared()) + warp_id() * staged;
#pragma unroll
    for (int i = 0; i < down; ++i) {
      write_staged<WarpColumns>(writer, work_tile, {top_ + staged_rows * i, left_}, sums[i],
                                staging, scales);
    }
  }

 private:
  /// A line of the 8x8 matrix whose corner is at `row` and `k`.
  template <class Slab>
  __device__ static unsigned line_of(int row, int k, int line) {
    return Slab::along_k ? Slab::offset(row + line, k) : Slab::offset(row, k + line);
  }

  template <class Slab, int Count>
  __device__ static void read_squares(unsigned (&squares)[Count][4], const std::byte* slab,
                                      unsigned mine, int k) {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      load_matrices<!Slab::along_k>(
          squares[i], Slab::moved(shared_address(slab), mine, Slab::offset(16 * i, k)));
    }
  }

  int top_;
  int left_;
  unsigned a_mine_;
  unsigned b_mine_;
};

template <class Shape, int WarpRows, int WarpColumns>
struct MmaHalves : Shape {
  template <class ASlab, class BSlab>
  using Core = HalfCores<Shape, ASlab, BSlab, WarpRows, WarpColumns>;
};

}  // namespace yoke::detail::cuda

#pragma once

// A tile's sums on FP64 tensor cores, from SwizzledSlabs.
//
// `Instruction::multiply_add(sums, a, b)` adds a warp's product of 16x4 by 4x8 doubles. With
// g = lane / 4 and t = lane % 4, a thread holds
//   a[i] = A(g + 8i, t),  b = B(t, g),  sums[i] = C(g + 8(i / 2), 2t + i % 2).
// A tile's rows may go to it in any order, and `paired_row` is one in which no read of either
// layout has a bank conflict.

#include "gemm/swizzled_slab.cuh"
#include "gemm/tile.cuh"

namespace yoke::detail::cuda {

/// Of 16 rows, the instruction's rows g and g + 8 (or its column g of two products) are this one
/// and the next.
__device__ inline int paired_row(int g) { return 2 * (0x63417250 >> 4 * g & 7); }

/// A warp's patch of 16x8 products.
template <class Instruction, class ASlab, class BSlab, int Rows, int Columns, int WarpRows,
          int WarpColumns>
class DoubleCores {
  static constexpr int down = WarpRows / 16;
  static constexpr int across = WarpColumns / 8;

 public:
  /// The k of one instruction. Longer ones leave no registers for a second set of fragments.
  static constexpr int step_depth = 4;
  static constexpr int threads = Rows / WarpRows * (Columns / WarpColumns) * warp_size;

  using Sums = double[down * across][4];

  struct Fragments {
    double a[down][2];
    double b[across];
  };

  __device__ explicit DoubleCores(int thread)
      : lane_(thread & (warp_size - 1)),
        top_(thread / warp_size / (Columns / WarpColumns) * WarpRows),
        left_(thread / warp_size % (Columns / WarpColumns) * WarpColumns),
        a_mine_(ASlab::offset(top_ + paired_row(lane_ / 4), lane_ % 4)),
        b_mine_(BSlab::offset(left_ + paired_row(lane_ / 4), lane_ % 4)) {}

  __device__ void read(Fragments& fragments, const std::byte* a, const std::byte* b, int k) const {
#pragma unroll
    for (int i = 0; i < down; ++i) {
      const Packet<double> pair = read_pair<ASlab>(a, a_mine_, 16 * i, k);
      for (int half = 0; half < 2; ++half) fragments.a[i][half] = pair.of[half];
    }
#pragma unroll
    for (int j = 0; j < across; j += 2) {
      const Packet<double> pair = read_pair<BSlab>(b, b_mine_, 8 * j, k);
      for (int half = 0; half < 2; ++half) fragments.b[j + half] = pair.of[half];
    }
  }

  __device__ static void multiply(Sums& sums, const Fragments& fragments) {
#pragma unroll
    for (int i = 0; i < down; ++i) {
#pragma unroll
      for (int step = 0; step < across; ++step) {
        // Turning at the end of each row lets every instruction reuse an operand of the last.
        const int j = i % 2 == 0 ? step : across - 1 - step;
        Instruction::multiply_add(sums[i * across + j], fragments.a[i], fragments.b[j]);
      }
    }
  }

  // What `write_patch` asks. A packet joins the same sum of a pair of products.

  static constexpr int rounds = 2 * down;
  static constexpr int lines = 8;
  static constexpr int line_elements = WarpColumns;
  static constexpr int packets = across;

  __device__ int line() const { return lane_ / 4; }
  __device__ int column(int j) const { return j / 2 * 16 + paired_row(lane_ % 4 * 2 + j % 2); }

  __device__ Cell cell(int round, int line, int column) const {
    return {top_ + round / 2 * 16 + round % 2 + paired_row(line), left_ + column};
  }

  __device__ static Packet<double> packet(const Sums& sums, int round, int j) {
    const int product = round / 2 * across + j / 2 * 2;
    const int i = round % 2 * 2 + j % 2;
    return {{sums[product][i], sums[product + 1][i]}};
  }

 private:
  /// Reads the element `row` rows and `k` columns from `mine`, and the one below it.
  template <class Slab>
  __device__ static Packet<double> read_pair(const std::byte* slab, unsigned mine, int row, int k) {
    const auto at = [&](int down) {
      return reinterpret_cast<const double*>(Slab::moved(slab, mine, Slab::offset(row + down, k)));
    };
    return Slab::along_k ? Packet<double>{{*at(0), *at(1)}} : load_packet<2>(at(0));
  }

  int lane_;
  int top_;
  int left_;
  unsigned a_mine_;
  unsigned b_mine_;
};

}  // namespace yoke::detail::cuda

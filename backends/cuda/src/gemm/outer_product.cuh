#pragma once

// A tile's sums by fused multiply-adds, from slabs in shared memory that are laid out [k][row].
// A warp's threads form a 4x8 grid. Each owns packets of rows and of columns, spaced so that the
// warp's shared loads are contiguous, and adds one outer product per k.

#include "gemm/tile.cuh"

namespace yoke::detail::cuda {

/// The padding spreads a transposing store over all banks.
template <class T, int Rows, int Depth>
struct alignas(packet_bytes) SharedSlab {
  T of[Depth][Rows + packet_width<T>];
};

/// A thread's elements of one column of a slab: packets that lie `Lanes` packets apart.
template <class T, int Count, int Lanes>
struct Fragment {
  static constexpr int width = smaller(Count, packet_width<T>);

  Packet<T, width> packets[Count / width];

  /// Where element i lies, from the thread's first.
  __device__ static int work_tile(int i) { return i / width * Lanes * width + i % width; }

  __device__ void load(const T* first) {
#pragma unroll
    for (int i = 0; i < Count; i += width) {
      packets[i / width] = load_packet<width>(first + work_tile(i));
    }
  }

  __device__ T operator[](int i) const { return packets[i / width].of[i % width]; }
};

/// One thread's part of a tile of `Rows` by `Columns`.
template <class T, int Rows, int Columns, int ThreadRows, int ThreadColumns>
class OuterProducts {
  static constexpr int lanes_down = 4;
  static constexpr int lanes_across = 8;
  static constexpr int warps_across = Columns / (lanes_across * ThreadColumns);
  using AFragment = Fragment<T, ThreadRows, lanes_down>;
  using BFragment = Fragment<T, ThreadColumns, lanes_across>;

 public:
  static constexpr int threads = Rows * Columns / (ThreadRows * ThreadColumns);

  using Sums = T[ThreadRows][ThreadColumns];

  struct Fragments {
    AFragment a;
    BFragment b;
  };

  /// Lanes go in 2x4 groups of 8, so that each quarter of a warp reads few distinct packets.
  __device__ explicit OuterProducts(unsigned thread)
      : row_(static_cast<int>(thread / warp_size / warps_across * lanes_down * ThreadRows +
                              (thread / 16 % 2 * 2 + thread % 2) * AFragment::width)),
        column_(static_cast<int>(thread / warp_size % warps_across * lanes_across * ThreadColumns +
                                 thread / 2 % lanes_across * BFragment::width)) {}

  /// `a` and `b` are one column of each slab.
  __device__ void read(Fragments& fragments, const T* a, const T* b) const {
    fragments.a.load(a + row_);
    fragments.b.load(b + column_);
  }

  __device__ static void multiply(Sums& sums, const Fragments& fragments) {
#pragma unroll
    for (int i = 0; i < ThreadRows; ++i) {
#pragma unroll
      for (int step = 0; step < ThreadColumns; ++step) {
        // Turning at the end of each row lets every instruction reuse an operand of the last.
        const int j = i % 2 == 0 ? step : ThreadColumns - 1 - step;
        sums[i][j] = yoke::fma(fragments.a[i], fragments.b[j], sums[i][j]);
      }
    }
  }

  // What `write_patch` asks. A round is one of each thread's rows.

  static constexpr int rounds = ThreadRows;
  static constexpr int lines = lanes_down;
  static constexpr int line_elements = lanes_across * ThreadColumns;
  static constexpr int packets = ThreadColumns / BFragment::width;

  __device__ int line() const { return row_ / AFragment::width % lines; }

  __device__ int column(int j) const {
    return column_ % line_elements + BFragment::work_tile(j * BFragment::width);
  }

  __device__ Cell cell(int round, int other_line, int column) const {
    return {row_ + (other_line - line()) * AFragment::width + AFragment::work_tile(round),
            column_ - column_ % line_elements + column};
  }

  __device__ static auto packet(const Sums& sums, int round, int j) {
    Packet<T, BFragment::width> packet;
    for (int i = 0; i < BFragment::width; ++i) packet.of[i] = sums[round][j * BFragment::width + i];
    return packet;
  }

  /// Needs no shared memory.
  template <class Writer>
  __device__ void write(const Writer& writer, const Sums& sums) const {
    writer.template write<rounds * packets>(
        [&](int i) {
          return Cell{row_ + AFragment::work_tile(i / packets),
                      column_ + BFragment::work_tile(i % packets * BFragment::width)};
        },
        [&](int i) { return packet(sums, i / packets, i % packets); });
  }

 private:
  int row_;
  int column_;
};

}  // namespace yoke::detail::cuda

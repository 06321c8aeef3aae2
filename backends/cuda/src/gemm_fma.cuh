#pragma once

// GEMM with ordinary fused multiply-adds, for any GPU.
//
// A block walks along k in slabs. The next slab comes from global memory into registers while the
// current one is multiplied, and then goes to the other half of shared memory, laid out [k][row].
// A warp's threads form a 4x8 grid. Each owns packets of rows and of columns, spaced so that the
// warp's shared loads are contiguous, and adds one outer product per k.

#include "gemm_tile.cuh"
#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {

template <int Rows, int Columns, int Depth, int ThreadRows, int ThreadColumns,
          int BlocksPerMultiprocessor>
struct FmaShape {
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int depth = Depth;
  static constexpr int thread_rows = ThreadRows;
  static constexpr int thread_columns = ThreadColumns;
  static constexpr int resident_blocks = BlocksPerMultiprocessor;

  static constexpr int lanes_down = 4;
  static constexpr int lanes_across = 8;
  static constexpr int warps_across = Columns / (lanes_across * ThreadColumns);
  static constexpr int threads = Rows * Columns / (ThreadRows * ThreadColumns);
};

/// A slab in shared memory. The padding spreads a transposing store over all banks.
template <class T, int Rows, int Depth>
struct alignas(packet_bytes) SharedSlab {
  T of[Depth][Rows + packet_width<T>];
};

/// Carries one panel's slabs from global to shared memory. Rows past the panel's end repeat an
/// earlier row, and their sums are never written.
template <class T, int Rows, class Shape, bool AlongK, bool Packed>
class SlabCarrier {
 public:
  __device__ SlabCarrier(const Matrix<const T>& panel, T padding)
      : row_stride_(Packed && !AlongK ? 1 : panel.row_stride),
        k_stride_(Packed && AlongK ? 1 : panel.column_stride),
        padding_(padding) {
    const auto rows = static_cast<int>(panel.rows);
#pragma unroll
    for (int i = 0; i < row_passes; ++i) {
      const int row = row_of(i) < rows ? row_of(i) : 0;
      sources_[i] = panel.data + row * row_stride_ + k_of(0) * k_stride_;
      last_in_packet_ = rows - 1 - row;
    }
  }

  /// Loads the next slab. If `Partial`, only `k_left` of its columns exist.
  template <bool Partial>
  __device__ void fetch(int k_left) {
#pragma unroll
    for (int i = 0; i < row_passes; ++i) {
#pragma unroll
      for (int p = 0; p < k_passes; ++p) {
        const T* source = sources_[i] + p * k_per_pass * k_stride_;
        if constexpr (Packed && !Partial) {
          held_[i][p] = load_packet<width>(source);
        } else {
#pragma unroll
          for (int j = 0; j < width; ++j) {
            const bool exists = (!Partial || k_of(p) + (AlongK ? j : 0) < k_left) &&
                                (AlongK || Packed || j <= last_in_packet_);
            held_[i][p].of[j] = exists ? source[j * (AlongK ? k_stride_ : row_stride_)] : padding_;
          }
        }
      }
      sources_[i] += Shape::depth * k_stride_;
    }
  }

  __device__ void deposit(SharedSlab<T, Rows, Shape::depth>& slab) const {
#pragma unroll
    for (int i = 0; i < row_passes; ++i) {
#pragma unroll
      for (int p = 0; p < k_passes; ++p) {
        if constexpr (AlongK) {
#pragma unroll
          for (int j = 0; j < width; ++j) slab.of[k_of(p) + j][row_of(i)] = held_[i][p].of[j];
        } else {
          store_packet(held_[i][p], &slab.of[k_of(p)][row_of(i)]);
        }
      }
    }
  }

 private:
  static constexpr int width = packet_width<T>;

  // Along k, neighbouring threads take 8 columns of a row. Otherwise they take a whole column.
  static constexpr int threads_per_line =
      AlongK ? larger(8 / width, Shape::threads / Rows) : Rows / width;
  static constexpr int lines_per_pass = Shape::threads / threads_per_line;
  static constexpr int k_per_pass = AlongK ? threads_per_line * width : lines_per_pass;
  static constexpr int k_passes = Shape::depth / k_per_pass;
  static constexpr int row_passes = AlongK ? Rows / lines_per_pass : 1;
  static_assert(k_passes * row_passes * Shape::threads * width == Rows * Shape::depth);

  __device__ static int line() { return static_cast<int>(threadIdx.x / threads_per_line); }
  __device__ static int within() {
    return static_cast<int>(threadIdx.x % threads_per_line) * width;
  }
  __device__ static int row_of(int pass) {
    return AlongK ? line() + pass * lines_per_pass : within();
  }
  __device__ static int k_of(int pass) { return (AlongK ? within() : line()) + pass * k_per_pass; }

  const T* sources_[row_passes];
  Index row_stride_;
  Index k_stride_;
  int last_in_packet_ = 0;
  T padding_;
  Packet<T> held_[row_passes][k_passes];
};

/// A thread's elements of one column of a slab: packets that lie `Lanes` packets apart.
template <class T, int Count, int Lanes>
struct Fragment {
  static constexpr int width = packet_width<T>;

  Packet<T> packets[Count / width];

  /// Where element i lies, from the thread's first.
  __device__ static int place(int i) { return i / width * Lanes * width + i % width; }

  __device__ void load(const T* first) {
#pragma unroll
    for (int i = 0; i < Count; i += width) {
      packets[i / width] = load_packet<width>(first + place(i));
    }
  }

  __device__ T operator[](int i) const { return packets[i / width].of[i % width]; }
};

template <class T, class Shape, class How>
__global__ void __launch_bounds__(Shape::threads, Shape::resident_blocks)
    fma_gemm_kernel(const __grid_constant__ ChainedProduct<T> product) {
  constexpr int width = packet_width<T>;
  constexpr int depth = Shape::depth;
  using AFragment = Fragment<T, Shape::thread_rows, Shape::lanes_down>;
  using BFragment = Fragment<T, Shape::thread_columns, Shape::lanes_across>;
  __shared__ SharedSlab<T, Shape::rows, depth> a_slabs[2];
  __shared__ SharedSlab<T, Shape::columns, depth> b_slabs[2];

  const Tile<T> tile = my_tile<Shape>(product);
  SlabCarrier<T, Shape::rows, Shape, How::a_along_k, How::packed> a(tile.a, -T{0});
  SlabCarrier<T, Shape::columns, Shape, How::b_along_k, How::packed> b(tile.b, T{0});

  // Lanes go in 2x4 groups of 8, so that each quarter of a warp reads few distinct packets.
  const int lane_row = lane_id() / 16 * 2 + lane_id() % 2;
  const int lane_column = lane_id() / 2 % Shape::lanes_across;
  const int row =
      warp_id() / Shape::warps_across * Shape::lanes_down * Shape::thread_rows + lane_row * width;
  const int column = warp_id() % Shape::warps_across * Shape::lanes_across * Shape::thread_columns +
                     lane_column * width;

  T sums[Shape::thread_rows][Shape::thread_columns] = {};
  AFragment a_values[2];
  BFragment b_values[2];
  int half = 0;
  const auto read = [&](int k) {
    a_values[k % 2].load(&a_slabs[half].of[k][row]);
    b_values[k % 2].load(&b_slabs[half].of[k][column]);
  };
  const auto publish = [&] {
    half ^= 1;
    a.deposit(a_slabs[half]);
    b.deposit(b_slabs[half]);
    __syncthreads();
    read(0);
  };
  // Multiplies the published slab. Before its last column, publishes the one that was fetched.
  const auto multiply = [&] {
#pragma unroll
    for (int k = 0; k < depth; ++k) {
      if (k + 1 < depth) {
        read(k + 1);
      } else {
        publish();
      }
#pragma unroll
      for (int i = 0; i < Shape::thread_rows; ++i) {
#pragma unroll
        for (int step = 0; step < Shape::thread_columns; ++step) {
          // Turning at the end of each row lets every instruction reuse an operand of the last.
          const int j = i % 2 == 0 ? step : Shape::thread_columns - 1 - step;
          sums[i][j] = yoke::fma(a_values[k % 2][i], b_values[k % 2][j], sums[i][j]);
        }
      }
    }
  };
  const auto fetch_partial = [&](Index k_left) {
    a.template fetch<true>(static_cast<int>(smaller(k_left, Index{depth})));
    b.template fetch<true>(static_cast<int>(smaller(k_left, Index{depth})));
  };

  Index k_left = tile.a.columns;
  fetch_partial(k_left);
  publish();
  for (; k_left >= 2 * depth; k_left -= depth) {
    a.template fetch<false>(depth);
    b.template fetch<false>(depth);
    multiply();
  }
#pragma unroll 1
  for (; k_left > 0; k_left -= depth) {
    fetch_partial(k_left - depth);
    multiply();
  }

  const TileWriter<Shape, T> writer(product);
#pragma unroll
  for (int i = 0; i < Shape::thread_rows; ++i) {
#pragma unroll
    for (int j = 0; j < Shape::thread_columns; j += width) {
      Packet<T> packet;
      for (int w = 0; w < width; ++w) packet.of[w] = sums[i][j + w];
      writer.write(row + AFragment::place(i), column + BFragment::place(j), packet);
    }
  }
}

template <class Shape, class How, class T>
void launch_fma_gemm(Queue& queue, const ChainedProduct<T>& product) {
  launch(queue, fma_gemm_kernel<T, Shape, How>, tile_grid<Shape>(product, 0), product);
}

}  // namespace yoke::detail::cuda

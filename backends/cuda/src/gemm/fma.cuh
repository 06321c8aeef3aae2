#pragma once

// GEMM with ordinary fused multiply-adds, for any GPU.
//
// A block walks along k in slabs. The next slab comes from global memory into registers while the
// current one is multiplied, and then goes to the other half of shared memory.

#include "gemm/outer_product.cuh"

namespace yoke::detail::cuda {

template <int Rows, int Columns, int Depth, int ThreadRows, int ThreadColumns>
struct FmaShape {
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int depth = Depth;
  static constexpr int threads = Rows * Columns / (ThreadRows * ThreadColumns);

  template <class T>
  using Core = OuterProducts<T, Rows, Columns, ThreadRows, ThreadColumns>;
};

/// How the panels lie in memory, which decides how they are loaded.
template <bool AAlongK, bool BAlongK, bool Packed>
struct Access {
  static constexpr bool a_along_k = AAlongK;
  static constexpr bool b_along_k = BAlongK;
  static constexpr bool packed = Packed;  ///< Both can be loaded as whole packets.
};

/// Carries one panel's slabs from global to shared memory. Rows past the panel's end repeat an
/// earlier row, and their sums are never written.
template <class T, class In, int Rows, class Shape, bool AlongK, bool Packed>
class SlabLoader {
 public:
  __device__ SlabLoader(const Matrix<const In>& panel, T padding)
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
        const In* source = sources_[i] + p * k_per_pass * k_stride_;
        if constexpr (Packed && !Partial) {
          held_[i][p] = load_packet<width>(source);
        } else {
#pragma unroll
          for (int j = 0; j < width; ++j) {
            const bool exists = (!Partial || k_of(p) + (AlongK ? j : 0) < k_left) &&
                                (AlongK || Packed || j <= last_in_packet_);
            held_[i][p].of[j] =
                exists ? T{source[j * (AlongK ? k_stride_ : row_stride_)]} : padding_;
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

  const In* sources_[row_passes];
  Index row_stride_;
  Index k_stride_;
  int last_in_packet_ = 0;
  T padding_;
  Packet<T> held_[row_passes][k_passes];
};

/// Two blocks on a multiprocessor hide each other's barrier.
template <class Job, class Shape, class How>
__global__ void __launch_bounds__(Shape::threads, 2)
    fma_gemm_kernel(const __grid_constant__ ChainedProduct<Job> product,
                    const __grid_constant__ TileOrder order) {
  using T = typename Job::Sum;
  using In = typename Job::Input;
  using Core = typename Shape::template Core<T>;
  constexpr int depth = Shape::depth;
  __shared__ SharedSlab<T, Shape::rows, depth> a_slabs[2];
  __shared__ SharedSlab<T, Shape::columns, depth> b_slabs[2];
  if (is_served(product)) return;

  const WorkTile work_tile = order.at(blockIdx.x);
  const Job job = product.job.members(work_tile.member);
  const auto panel = [&](const Matrix<const In>& whole, Index row, Index rows) {
    return whole.block(row, work_tile.chain * product.chain_length, smaller(whole.rows - row, rows),
                       0);
  };
  SlabLoader<T, In, Shape::rows, Shape, How::a_along_k, How::packed> a(
      panel(job.a, work_tile.row, Shape::rows), -T{0});
  SlabLoader<T, In, Shape::columns, Shape, How::b_along_k, How::packed> b(
      panel(job.b.transposed(), work_tile.column, Shape::columns), T{0});

  const Core core(threadIdx.x);
  typename Core::Sums sums = {};
  typename Core::Fragments fragments[2];
  int half = 0;
  const auto read = [&](int k) {
    core.read(fragments[k % 2], a_slabs[half].of[k], b_slabs[half].of[k]);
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
      Core::multiply(sums, fragments[k % 2]);
    }
  };
  const auto fetch_partial = [&](Index k_left) {
    a.template fetch<true>(static_cast<int>(smaller(k_left, Index{depth})));
    b.template fetch<true>(static_cast<int>(smaller(k_left, Index{depth})));
  };

  Index k_left = chain_depth(product, work_tile.chain);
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
  core.write(TileWriter<Job>(product, order.at(blockIdx.x)), sums);
}

template <class Shape, class How, class Job>
void launch_fma_gemm(Queue& queue, const ChainedProduct<Job>& product) {
  const TileOrder order(product, Shape::rows, Shape::columns);
  launch(queue, fma_gemm_kernel<Job, Shape, How>, linear_shape(order.count(), Shape::threads),
         product, order);
}

}  // namespace yoke::detail::cuda

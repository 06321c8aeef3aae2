// Each element of the result is the `dot` of a row of A with x. Every kernel here sums single
// leaves. When rows have several, the sums go to a workspace and `combine_partial_sums` finishes.

#include "kernels.hpp"
#include "leaves.cuh"
#include "yoke/core/allocation.hpp"

namespace yoke::detail::cuda {
namespace {

constexpr int warps = 8;
constexpr int threads = warps * warp_size;

/// Rows no longer than this get a thread each.
constexpr int short_row = 16;

template <class T>
struct LeafSums {
  ProductJob<T> job;
  Index leaves;
  T* partial;

  /// The terms in a leaf. When alpha is 0 there are none, so that A and x are not read.
  __device__ int terms(Index leaf) const {
    if (job.alpha.get() == 0) return 0;
    return static_cast<int>(smaller(job.a.columns - leaf * leaf_size, Index{leaf_size}));
  }

  __device__ void put(Index row, Index leaf, T sum) const {
    sum = DotOf<T>::finish(sum);
    if (leaves > 1) {
      partial[leaf * job.a.rows + row] = sum;
    } else {
      *job.c.at(row, 0) = Epilogue<T>(job)(sum, job.c.at(row, 0));
    }
  }
};

/// A warp per leaf of a row. A block's warps take the same leaf of 8 rows, and so share x in L1.
template <class T, bool Packed>
__global__ void __launch_bounds__(threads)
    by_rows_kernel(const __grid_constant__ LeafSums<T> sums) {
  const Matrix<const T>& a = sums.job.a;
  const Matrix<const T>& x = sums.job.b;
  const auto leaves = static_cast<unsigned>(sums.leaves);
  const Index row = Index{blockIdx.x / leaves} * warps + warp_id();
  const Index leaf = blockIdx.x % leaves;
  if (row >= a.rows) return;
  const Index first = leaf * leaf_size;
  const T sum = Packed
                    ? packed_leaf<DotOf<T>>(a.at(row, first), x.at(first, 0), 0, sums.terms(leaf))
                    : strided_leaf<DotOf<T>>(a.at(row, first), a.column_stride, x.at(first, 0),
                                             x.row_stride, 0, sums.terms(leaf));
  if (lane_id() == 0) sums.put(row, leaf, sum);
}

template <class T>
__global__ void __launch_bounds__(threads)
    short_rows_kernel(const __grid_constant__ LeafSums<T> sums) {
  const Index row = Index{blockIdx.x} * threads + threadIdx.x;
  if (row >= sums.job.a.rows) return;
  const int terms = sums.terms(0);
  T lanes[short_row];
#pragma unroll
  for (int k = 0; k < short_row; ++k) {
    lanes[k] = k < terms ? yoke::fma(*sums.job.a.at(row, k), *sums.job.b.at(k, 0), T{0}) : T{0};
  }
#pragma unroll
  for (int half = short_row / 2; half > 0; half /= 2) {
#pragma unroll
    for (int k = 0; k < half; ++k) lanes[k] += lanes[k + half];
  }
  sums.put(row, 0, lanes[0]);
}

template <class T, int Width>
struct PacketSum {
  using Value = Packet<T, Width>;

  __device__ static Value combine(Value a, Value b) {
    for (int j = 0; j < Width; ++j) a.of[j] += b.of[j];
    return a;
  }
};

/// A block per leaf of 32·Width rows, whose columns are dense. A thread holds `Width` rows. Warp w
/// takes the tree lanes that equal w modulo 8, which form a subtree of the fold.
template <class T, int Width>
__global__ void __launch_bounds__(threads, 4)
    by_columns_kernel(const __grid_constant__ LeafSums<T> sums) {
  using Add = PacketSum<T, Width>;
  using Rows = typename Add::Value;
  const Matrix<const T>& a = sums.job.a;
  const auto bands = static_cast<unsigned>(ceil_div(a.rows, warp_size * Width));
  const Index row = (Index{blockIdx.x % bands} * warp_size + lane_id()) * Width;
  const Index leaf = blockIdx.x / bands;
  const int terms = sums.terms(leaf);

  __shared__ T x[leaf_size];
  for (int k = static_cast<int>(threadIdx.x); k < leaf_size; k += threads) {
    x[k] = k < terms ? *sums.job.b.at(leaf * leaf_size + k, 0) : T{0};
  }
  __syncthreads();

  const T* corner = a.at(row, leaf * leaf_size);
  const int mine = row < a.rows ? terms : 0;
  __shared__ Rows subtrees[warps][warp_size];
  subtrees[warp_id()][lane_id()] = fold_lanes<warps, Add>(warp_id(), [&](int lane) {
    Rows columns[tree_rows] = {};
#pragma unroll
    for (int i = 0; i < tree_rows; ++i) {
      const int k = lane + i * tree_lanes;
      if (k < mine) columns[i] = load_packet<Width>(corner + k * a.column_stride);
    }
    Rows sum{};
#pragma unroll
    for (int i = 0; i < tree_rows; ++i) {
      for (int j = 0; j < Width; ++j) {
        sum.of[j] = yoke::fma(columns[i].of[j], x[lane + i * tree_lanes], sum.of[j]);
      }
    }
    return sum;
  });
  __syncthreads();

  if (warp_id() >= Width || row >= a.rows) return;
  T parts[warps];
  for (int w = 0; w < warps; ++w) parts[w] = subtrees[w][lane_id()].of[warp_id()];
  sums.put(row + warp_id(), leaf, fold_by_halves(Sum<T>{}, parts, warps));
}

}  // namespace

template <class T>
void execute(Backend& backend, const GemvJob<T>& job) {
  const ProductJob<T> tidy = job.tidied();
  Queue& queue = queue_of(backend);
  const Matrix<const T>& a = tidy.a;
  const Index leaves = larger(ceil_div(a.columns, leaf_size), Index{1});
  const Allocation workspace =
      leaves == 1 ? Allocation()
                  : Allocation(backend, leaves * a.rows * sizeof(T), MemorySpace::device, "gemv");
  const LeafSums<T> sums{tidy, leaves, workspace.as<T>()};
  const auto run = [&](void (*kernel)(LeafSums<T>), Index rows_per_block) {
    launch(queue, kernel, linear_shape(ceil_div(a.rows, rows_per_block) * leaves, threads), sums);
  };

  constexpr int width = 2;  // Wider bands make too few blocks to keep the GPU busy to the end.
  if (a.columns <= short_row) {
    run(short_rows_kernel<T>, threads);
  } else if (a.lies_by_rows() || a.rows < warp_size / 2) {
    const bool packed =
        packs(a.data, a.column_stride, a.row_stride) && packs(tidy.b.data, tidy.b.row_stride, 0);
    run(packed ? by_rows_kernel<T, true> : by_rows_kernel<T, false>, warps);
  } else if (packs(a.data, a.row_stride, a.column_stride) && a.rows % width == 0) {
    run(by_columns_kernel<T, width>, warp_size * width);
  } else {
    run(by_columns_kernel<T, 1>, warp_size);
  }
  if (leaves > 1) combine_partial_sums(queue, tidy, sums.partial, leaves);
}

YOKE_DETAIL_INSTANTIATE_KERNELS(GemvJob)

}  // namespace yoke::detail::cuda

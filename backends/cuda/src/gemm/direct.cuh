#pragma once

// Tiny products, straight from global memory. A thread takes a square of outputs. A warp covers
// whole neighbouring matrices, so the first-level cache does what shared memory would.

#include "gemm/product.hpp"
#include "yoke/cuda/launch.cuh"
#include "yoke/cuda/tiling.hpp"

namespace yoke::detail::cuda {

inline constexpr int direct_threads = 128;

/// A matrix has `down` by `across` threads, and a thread's rows and columns lie that far apart.
/// `Steps` values of k are loaded before any is used.
template <class T, int Side, int Steps>
__global__ void __launch_bounds__(direct_threads)
    tiny_kernel(const __grid_constant__ ProductJob<T> batch, Divider down, Divider across) {
  unsigned number = blockIdx.x * direct_threads + threadIdx.x;
  const unsigned left = across.split(number);
  const unsigned top = down.split(number);
  if (number >= batch.batch.count) return;
  const ProductJob<T> job = batch.members(number);
  const Epilogue<T> epilogue(job);
  const int depth = epilogue.alpha == 0 ? 0 : static_cast<int>(job.a.columns);

  // Past the edge a thread repeats its first row or column, and does not write it.
  const auto row = [&](int i) { return top + i * down.divisor; };
  const auto column = [&](int j) { return left + j * across.divisor; };
  const auto has_row = [&](int i) { return i == 0 || row(i) < job.c.rows; };
  const auto has_column = [&](int j) { return j == 0 || column(j) < job.c.columns; };
  const T* a_lines[Side];
  const T* b_lines[Side];
  for (int i = 0; i < Side; ++i) {
    a_lines[i] = job.a.at(has_row(i) ? row(i) : top, 0);
    b_lines[i] = job.b.at(0, has_column(i) ? column(i) : left);
  }

  T sums[Side][Side] = {};
#pragma unroll 1
  for (int k = 0; k < depth; k += Steps) {
    T a[Steps][Side];
    T b[Steps][Side];
#pragma unroll
    for (int step = 0; step < Steps; ++step) {
      for (int i = 0; i < Side; ++i) {
        a[step][i] = k + step < depth ? *a_lines[i] : -T{0};  // Adding −0 changes no sum.
        b[step][i] = k + step < depth ? *b_lines[i] : T{0};
        a_lines[i] += job.a.column_stride;
        b_lines[i] += job.b.row_stride;
      }
    }
#pragma unroll
    for (int step = 0; step < Steps; ++step) {
      for (int i = 0; i < Side; ++i) {
        for (int j = 0; j < Side; ++j) sums[i][j] = yoke::fma(a[step][i], b[step][j], sums[i][j]);
      }
    }
  }
#pragma unroll
  for (int i = 0; i < Side; ++i) {
    for (int j = 0; j < Side; ++j) {
      T* c = job.c.at(row(i), column(j));
      if (has_row(i) && has_column(j)) *c = epilogue(sums[i][j], c);
    }
  }
}

template <int Side, int Steps, class T>
void launch_tiny(Queue& queue, const ProductJob<T>& job) {
  const Index down = ceil_div(job.c.rows, Side);
  const Index across = ceil_div(job.c.columns, Side);
  launch(queue, tiny_kernel<T, Side, Steps>,
         linear_shape(ceil_div(job.batch.count * down * across, direct_threads), direct_threads),
         job, Divider(down), Divider(across));
}

}  // namespace yoke::detail::cuda

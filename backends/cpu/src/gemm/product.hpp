#pragma once

#include "kernels.hpp"
#include "yoke/backends/kernel_table.hpp"
#include "yoke/cpu/team.hpp"

namespace yoke::detail::cpu {

/// A product or a batch of them, on the backend's threads.
template <class T, class In, class Out>
void multiply(Backend& backend, const ProductJob<T, In, Out>& job, const TileKernels<T>& kernels);

/// Combines `count` arrays of `size` partial sums pairwise, into the first, within one share.
template <class T>
void add_pairwise(T* sums, Index count, Index size, Share share) {
  for (Index gap = 1; gap < count; gap *= 2) {
    for (Index left = 0; left + gap < count; left += 2 * gap) {
      T* __restrict to = sums + left * size;
      const T* __restrict from = to + gap * size;
      for (Index i = share.begin; i < share.end; ++i) to[i] += from[i];
    }
  }
}

/// C = beta·C, which is all that a product does when alpha is 0.
template <class T>
void scale_output(Backend& backend, const ProductJob<T>& job) {
  const Matrix<T>& c = job.c;
  LoopNest<3> nest{2, c.rows * c.columns, {c.rows, c.columns}, {}};
  for (auto& strides : nest.strides) {
    strides[0] = c.row_stride;
    strides[1] = c.column_stride;
  }
  backend.kernels().run(
      backend,
      ElementwiseJob<T>{Formula::axpby, false, {}, job.beta, c.data, c.data, c.data, nest});
}

}  // namespace yoke::detail::cpu

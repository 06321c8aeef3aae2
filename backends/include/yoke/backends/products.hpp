#pragma once

// What the matrix products compute, for every backend.

#include "yoke/backends/scalar.hpp"
#include "yoke/core/config.hpp"

namespace yoke::detail {

template <class T>
struct Matrix {
  T* data;
  Index rows;
  Index columns;
  Index row_stride;
  Index column_stride;

  YOKE_FUNCTION T* at(Index row, Index column) const {
    return data + (row * row_stride + column * column_stride);
  }

  YOKE_FUNCTION Matrix transposed() const {
    return {data, columns, rows, column_stride, row_stride};
  }

  YOKE_FUNCTION Matrix block(Index row, Index column, Index height, Index width) const {
    return {at(row, column), height, width, row_stride, column_stride};
  }

  /// Whether stepping along a row stays closer in memory than stepping down a column.
  YOKE_FUNCTION bool lies_by_rows() const {
    return larger(column_stride, -column_stride) <= larger(row_stride, -row_stride);
  }
};

/// C = alpha·A·B + beta·C, where C is not empty and alpha is 0 if A has no columns.
/// For `gemv`, B and C have one column. For `gemm`, C lies by rows.
template <class T>
struct ProductJob {
  Scalar<T> alpha;
  Scalar<T> beta;
  Matrix<const T> a;
  Matrix<const T> b;
  Matrix<T> c;
};

/// The last step of a product, applied once to each element.
template <class T>
struct Scaling {
  T alpha;
  T beta;

  YOKE_FUNCTION Scaling(const Scalar<T>& of_sum, const Scalar<T>& of_old)
      : alpha(of_sum.get()), beta(of_old.get()) {}
  YOKE_FUNCTION explicit Scaling(const ProductJob<T>& job) : Scaling(job.alpha, job.beta) {}

  /// The new value of `*old`, which is not read when beta is 0. `sum` is unused when alpha is 0.
  YOKE_FUNCTION T operator()(T sum, const T* old) const {
    if (beta == 0) return alpha == 0 ? T{0} : alpha * sum;
    return alpha == 0 ? beta * *old : yoke::fma(alpha, sum, beta * *old);
  }
};

/// The length of GEMM's fused multiply-add chains. It is k, unless the output is so small and k so
/// long that one chain per element would leave a processor idle. Then k is cut into chains of this
/// length, whose sums combine pairwise. Stored results depend on these numbers: they cannot change.
inline Index chain_length(Index m, Index n, Index k) {
  constexpr Index least_split_k = 4096;
  constexpr Index most_split_outputs = Index{512} * 512;
  constexpr Index wanted_sums = Index{1}
                                << 21;  // Two 64x128 tiles for each of 128 multiprocessors.
  constexpr Index most_chains = 1024;
  constexpr Index least_length = 256;  // Keeps the partial sums smaller than the operands.

  if (k < least_split_k || m * n > most_split_outputs) return k;
  const Index chains = smaller(most_chains, wanted_sums / (m * n));
  return larger(least_length, power_of_two_above(pieces(k, chains)));
}

}  // namespace yoke::detail

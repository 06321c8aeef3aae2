#pragma once

// What the matrix products compute, for every backend.

#include "yoke/backends/operands.hpp"
#include "yoke/core/reducers.hpp"
#include "yoke/core/tree.hpp"

namespace yoke::detail {

/// Products of one shape, whose matrices lie these many elements apart.
struct Batch {
  Index count = 1;
  Index a_stride = 0;
  Index b_stride = 0;
  Index c_stride = 0;
};

/// C = alpha·A·B + beta·C with sums of type T, where C is not empty and alpha is 0 if A has no
/// columns.
template <class T, class In = T, class Out = T>
struct ProductJob {
  using Sum = T;
  using Input = In;
  using Output = Out;

  Scalar<T> alpha;
  Scalar<T> beta;
  Matrix<const In> a;
  Matrix<const In> b;
  Matrix<Out> c;
  Batch batch{};
  Math math = Math::exact;

  /// A part of the batch.
  YOKE_FUNCTION ProductJob members(Index first, Index count = 1) const {
    ProductJob part = *this;
    part.a.data += first * batch.a_stride;
    part.b.data += first * batch.b_stride;
    part.c.data += first * batch.c_stride;
    part.batch.count = count;
    return part;
  }

  /// Cᵀ = alpha·Bᵀ·Aᵀ + beta·Cᵀ, which has the same chains.
  ProductJob transposed() const {
    return {alpha,
            beta,
            b.transposed(),
            a.transposed(),
            c.transposed(),
            {batch.count, batch.b_stride, batch.a_stride, batch.c_stride},
            math};
  }

  /// The same, with no stride that misleads.
  ProductJob tidied() const {
    return {alpha, beta, a.tidied(), b.tidied(), c.tidied(), batch, math};
  }

  /// The form that tuned GEMM kernels serve, in which C lies by rows.
  ProductJob by_rows() const {
    return c.tidied().lies_by_rows() ? tidied() : tidied().transposed();
  }
};

/// The same, where B and C have one column and each sum is a `dot`.
template <class T>
struct GemvJob : ProductJob<T> {};

/// Applies alpha and beta, once to each element.
template <class T>
struct Epilogue {
  T alpha;
  T beta;

  YOKE_FUNCTION Epilogue(const Scalar<T>& of_sum, const Scalar<T>& of_old)
      : alpha(of_sum.get()), beta(of_old.get()) {}

  template <class In, class Out>
  YOKE_FUNCTION explicit Epilogue(const ProductJob<T, In, Out>& job)
      : Epilogue(job.alpha, job.beta) {}

  /// The new value of `*old`, which is not read when beta is 0. `sum` is unused when alpha is 0.
  template <class Out>
  YOKE_FUNCTION Out operator()(T sum, const Out* old) const {
    if (beta == 0) return Out(alpha == 0 ? T{0} : alpha * sum);
    const T kept = beta * *old;
    return Out(alpha == 0 ? kept : yoke::fma(alpha, sum, kept));
  }
};

/// The length of GEMM's fused multiply-add chains. It is k, unless the output is so small and k so
/// long that one chain per element would leave a processor idle. Then k is cut into chains of this
/// length, whose sums combine pairwise: split-K, with a split that the shape alone decides. Stored
/// results depend on these numbers: they cannot change.
inline Index chain_length(Index m, Index n, Index k) {
  constexpr Index most_whole_k = 1024;
  constexpr Index most_split_outputs = Index{1} << 19;
  constexpr Index wanted_sums = Index{1} << 21;  // Two 64x128 tiles on each of 128 multiprocessors.
  constexpr Index most_chains = 1024;
  constexpr Index least_length = 512;  // Keeps the partial sums smaller than the operands.
  constexpr Index slab = 64;           // No kernel's slab of k then lies in two chains.

  if (k <= most_whole_k || m * n > most_split_outputs) return k;
  const Index chains = smaller(smaller(most_chains, wanted_sums / (m * n)), k / least_length);
  return round_up(ceil_div(k, chains), slab);
}

/// GEMM's definition, one element at a time. It is `serial`'s kernel, and every backend's when
/// there is no workspace. `length` is the `chain_length`.
template <class T, class In, class Out>
YOKE_FUNCTION void gemm_element(const ProductJob<T, In, Out>& job, Index length, Index row,
                                Index column) {
  const Epilogue<T> epilogue(job);
  const Index depth = epilogue.alpha == 0 ? 0 : job.a.columns;
  PairwiseCombiner<Sum<T>> chains({});
  for (Index first = 0; first < depth; first += length) {
    T sum = 0;
    for (Index k = first; k < smaller(first + length, depth); ++k) {
      sum = yoke::fma(T{*job.a.at(row, k)}, T{*job.b.at(k, column)}, sum);
    }
    chains.push(sum);
  }
  *job.c.at(row, column) = epilogue(chains.total(), job.c.at(row, column));
}

}  // namespace yoke::detail

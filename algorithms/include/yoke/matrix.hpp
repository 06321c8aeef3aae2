#pragma once

// Matrix products on any layouts, strides and transposes. Each is queued, and may return before it
// has run. If beta is 0 the output is not read, and if alpha is 0 the inputs are not.
// Each throws, with the output untouched, for shapes that do not fit, for an output that overlaps
// an input, and for memory that `exec` cannot reach. `gemv` also throws when memory has run out.

#include <type_traits>

#include "yoke/backends/kernel_table.hpp"
#include "yoke/core/half.hpp"
#include "yoke/detail/checks.hpp"

namespace yoke {

namespace detail {

/// A vector becomes one column, and a batch its first matrix.
template <class T, class X>
[[gnu::always_inline]] inline Matrix<T> as_matrix(const X& x) {
  auto* const data = static_cast<T*>(x.address());
  if (x.rank == 1) return {data, x.extent(0), 1, x.stride(0), 1};
  return {data, x.extent(x.rank - 2), x.extent(x.rank - 1), x.stride(x.rank - 2),
          x.stride(x.rank - 1)};
}

/// Makes the checks that follow those of the shapes, and puts the operands into a job.
template <class Job, class Alpha, class A, class B, class Beta, class C>
[[gnu::always_inline]] inline Job checked_product(const Checks& checks, const Alpha& alpha,
                                                  const A& a, const B& b, const Beta& beta,
                                                  const C& c) {
  using T = typename Job::Sum;
  checks.separate_input(a, c);
  checks.separate_input(b, c);
  checks.writable(c);
  const Scalar<T> of_sum = checks.scalar<T>(alpha, c);
  const Scalar<T> of_old = checks.scalar<T>(beta, c);
  Job job;  // Braces would clear it first, which is slow.
  job.a = detail::as_matrix<const typename Job::Input>(a);
  job.b = detail::as_matrix<const typename Job::Input>(b);
  job.c = detail::as_matrix<typename Job::Output>(c);
  job.alpha = job.a.columns > 0 ? of_sum : Scalar<T>{};  // Infinity times an empty sum is not NaN.
  job.beta = of_old;
  return job;
}

template <Real T, class Alpha, class A, class X, class Beta, class Y>
[[gnu::always_inline]] inline void gemv(const ExecutionSpace& exec, const Alpha& alpha, const A& a,
                                        const X& x, const Beta& beta, const Y& y) {
  if (a.extent(1) != x.extent(0)) refuse_shapes("gemv", a, x, "A's columns must equal x's length");
  if (a.extent(0) != y.extent(0)) refuse_shapes("gemv", a, y, "A's rows must equal y's length");
  const auto job = checked_product<GemvJob<T>>(Checks(exec, "gemv"), alpha, a, x, beta, y);
  if (seldom(y.size() == 0)) return;
  detail::dispatch(exec.backend(), "gemv", job);
}

template <class In>
using Accumulator = std::conditional_t<Half<In>, float, In>;

// These throw: C's shape does not fit A and B, or the batches' sizes differ.
[[noreturn]] void refuse_product(const char* operation, const Operand& a, const Operand& b,
                                 const Operand& c);
[[noreturn]] void refuse_batch(const char* operation, const Operand& a, const Operand& b,
                               const Operand& c);

/// The operands have rank 2, or 3 for a batch.
template <class In, class Out, class Alpha, class A, class B, class Beta, class C>
[[gnu::always_inline]] inline void gemm(const ExecutionSpace& exec, const char* operation,
                                        const Alpha& alpha, const A& a, const B& b,
                                        const Beta& beta, const C& c, Math math) {
  const int rows = c.rank - 2;
  const int columns = c.rank - 1;
  if (a.extent(columns) != b.extent(rows))
    refuse_shapes(operation, a, b, "A's columns must equal B's rows");
  if (c.extent(rows) != a.extent(rows) || c.extent(columns) != b.extent(columns))
    refuse_product(operation, a, b, c);
  const auto serves = [&](Index count) { return count == c.extent(0) || count == 1; };
  if (c.rank == 3 && !(serves(a.extent(0)) && serves(b.extent(0))))
    refuse_batch(operation, a, b, c);

  using Job = ProductJob<Accumulator<In>, In, Out>;
  Job job = checked_product<Job>(Checks(exec, operation), alpha, a, b, beta, c);
  if (seldom(c.size() == 0)) return;
  job.math = math;
  const auto stride = [](const auto& x) {
    return x.extent(0) > 1 && x.size() > 0 ? x.stride(0) : 0;
  };
  if (c.rank == 3) job.batch = {c.extent(0), stride(a), stride(b), stride(c)};
  detail::dispatch(exec.backend(), operation, job);
}

template <int Rank, class Alpha, class A, class B, class Beta, class C>
[[gnu::always_inline]] inline void multiply_matrices(const ExecutionSpace& exec,
                                                     const char* operation, const Alpha& alpha,
                                                     const A& a, const B& b, const Beta& beta, C& c,
                                                     Math math) {
  using In = ElementOf<A>;
  using T = Accumulator<In>;
  expect_same_elements<A, B>();
  static_assert(std::is_same_v<ElementOf<C>, In> || std::is_same_v<ElementOf<C>, T>,
                "C must have the element type of A and B, or float if theirs has 16 bits");
  static_assert(A::rank == Rank && B::rank == Rank && C::rank == Rank,
                "A, B and C must have rank 2, or 3 for gemm_batched");
  detail::gemm<In, ElementOf<C>>(
      exec, operation, detail::named_scalar<T>("alpha", alpha), detail::named("A", a),
      detail::named("B", b), detail::named_scalar<T>("beta", beta), detail::named("C", c), math);
}

}  // namespace detail

/// y = alpha·A·x + beta·y. Each element of A·x has the bits of the `dot` of its row with x.
template <ScalarInput Alpha, RealInput A, RealInput X, ScalarInput Beta, RealOutput Y>
void gemv(const ExecutionSpace& exec, const Alpha& alpha, const A& a, const X& x, const Beta& beta,
          Y&& y) {
  using T = ElementOf<Y>;
  detail::expect_same_elements<A, X, Y>();
  static_assert(A::rank == 2 && X::rank == 1 && detail::rank_of<Y> == 1,
                "A must have rank 2, and x and y rank 1");
  detail::gemv<T>(exec, detail::named_scalar<T>("alpha", alpha), detail::named("A", a),
                  detail::named("x", x), detail::named_scalar<T>("beta", beta),
                  detail::named("y", y));
}

/// An Array or a View of floats, doubles or 16-bit numbers.
template <class A>
concept Factor = ArrayOrView<A> && (Real<ElementOf<A>> || Half<ElementOf<A>>);

/// C = alpha·A·B + beta·C. 16-bit numbers are summed in float, and C may then hold floats too.
/// `math` matters only to floats.
template <ScalarInput Alpha, Factor A, Factor B, ScalarInput Beta, Output C>
void gemm(const ExecutionSpace& exec, const Alpha& alpha, const A& a, const B& b, const Beta& beta,
          C&& c, Math math = Math::exact) {
  detail::multiply_matrices<2>(exec, "gemm", alpha, a, b, beta, c, math);
}

/// C = A·B.
template <Factor A, Factor B, Output C>
void matmul(const ExecutionSpace& exec, const A& a, const B& b, C&& c, Math math = Math::exact) {
  detail::multiply_matrices<2>(exec, "matmul", 1, a, b, 0, c, math);
}

/// `gemm` for each value of the first subscript, with the bits that `gemm` gives. An A or a B whose
/// first extent is 1 serves every product.
template <ScalarInput Alpha, RealInput A, RealInput B, ScalarInput Beta, RealOutput C>
void gemm_batched(const ExecutionSpace& exec, const Alpha& alpha, const A& a, const B& b,
                  const Beta& beta, C&& c) {
  detail::multiply_matrices<3>(exec, "gemm_batched", alpha, a, b, beta, c, Math::exact);
}

}  // namespace yoke

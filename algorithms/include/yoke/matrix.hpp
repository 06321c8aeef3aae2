#pragma once

// Matrix products on any layouts, strides and transposes. Each is queued, and may return before it
// has run. If beta is 0 the output is not read, and if alpha is 0 the inputs are not.
// Each throws, with the output untouched, for shapes that do not fit, for an output that overlaps
// an input, for memory that `exec` cannot reach, and when there is no memory for its workspace.

#include "yoke/core/execution_space.hpp"
#include "yoke/detail/operand.hpp"

namespace yoke {

namespace detail {

template <Real T>
void gemv(const ExecutionSpace& exec, const ScalarOperand<T>& alpha, const Operand& a,
          const Operand& x, const ScalarOperand<T>& beta, const Operand& y);

template <Real T>
void gemm(const ExecutionSpace& exec, const char* operation, const ScalarOperand<T>& alpha,
          const Operand& a, const Operand& b, const ScalarOperand<T>& beta, const Operand& c);

template <class Alpha, class A, class B, class Beta, class C>
void multiply_matrices(const ExecutionSpace& exec, const char* operation, const Alpha& alpha,
                       const A& a, const B& b, const Beta& beta, const C& c) {
  using T = ElementOf<C>;
  expect_same_elements<A, B, C>();
  static_assert(A::rank == 2 && B::rank == 2 && C::rank == 2, "A, B and C must have rank 2");
  gemm(exec, operation, scalar<T>("alpha", alpha), operand("A", a), operand("B", b),
       scalar<T>("beta", beta), operand("C", c));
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
  detail::gemv(exec, detail::scalar<T>("alpha", alpha), detail::operand("A", a),
               detail::operand("x", x), detail::scalar<T>("beta", beta), detail::operand("y", y));
}

/// C = alpha·A·B + beta·C.
template <ScalarInput Alpha, RealInput A, RealInput B, ScalarInput Beta, RealOutput C>
void gemm(const ExecutionSpace& exec, const Alpha& alpha, const A& a, const B& b, const Beta& beta,
          C&& c) {
  detail::multiply_matrices(exec, "gemm", alpha, a, b, beta, c);
}

/// C = A·B.
template <RealInput A, RealInput B, RealOutput C>
void matmul(const ExecutionSpace& exec, const A& a, const B& b, C&& c) {
  detail::multiply_matrices(exec, "matmul", 1, a, b, 0, c);
}

}  // namespace yoke

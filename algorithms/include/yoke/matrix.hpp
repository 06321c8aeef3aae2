#pragma once

// Matrix products on any layouts, strides and transposes. Each is queued, and may return before it
// has run. If beta is 0 the output is not read, and if alpha is 0 the inputs are not.
// Each throws, with the output untouched, for shapes that do not fit, for an output that overlaps
// an input, and for memory that `exec` cannot reach. `gemv` also throws when memory has run out.

#include "yoke/core/execution_space.hpp"
#include "yoke/core/half.hpp"
#include "yoke/detail/operand.hpp"
#include "yoke/detail/shortcut.hpp"

namespace yoke {

namespace detail {

template <Real T>
void gemv(const ExecutionSpace& exec, const ScalarOperand<T>& alpha, const Operand& a,
          const Operand& x, const ScalarOperand<T>& beta, const Operand& y);

template <class In>
using Accumulator = std::conditional_t<Half<In>, float, In>;

/// The operands have rank 2, or 3 for a batch.
template <class In, class Out>
void gemm(const ExecutionSpace& exec, const char* operation,
          const ScalarOperand<Accumulator<In>>& alpha, const Operand& a, const Operand& b,
          const ScalarOperand<Accumulator<In>>& beta, const Operand& c, Math math);

template <int Rank, class Alpha, class A, class B, class Beta, class C>
void multiply_matrices(const ExecutionSpace& exec, const char* operation, const Alpha& alpha,
                       const A& a, const B& b, const Beta& beta, C& c, Math math) {
  using In = ElementOf<A>;
  using T = Accumulator<In>;
  expect_same_elements<A, B>();
  static_assert(std::is_same_v<ElementOf<C>, In> || std::is_same_v<ElementOf<C>, T>,
                "C must have the element type of A and B, or float if theirs has 16 bits");
  static_assert(A::rank == Rank && B::rank == Rank && C::rank == Rank,
                "A, B and C must have rank 2, or 3 for gemm_batched");
  if (detail::ran_gemm(exec, alpha, a, b, beta, c)) return;
  detail::gemm<In, ElementOf<C>>(exec, operation, detail::scalar<T>("alpha", alpha),
                                 detail::operand("A", a), detail::operand("B", b),
                                 detail::scalar<T>("beta", beta), detail::operand("C", c), math);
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
  if (detail::ran_gemv(exec, alpha, a, x, beta, y)) return;
  detail::gemv(exec, detail::scalar<T>("alpha", alpha), detail::operand("A", a),
               detail::operand("x", x), detail::scalar<T>("beta", beta), detail::operand("y", y));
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

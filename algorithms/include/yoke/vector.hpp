#pragma once

// Element-wise arithmetic on Arrays and Views of any one rank and shape. Each operation is queued,
// and may return before it has run. The output comes last, and may be exactly one of the inputs.
// Each throws, with the output untouched, for unequal shapes, for any other overlap, and for memory
// that `exec` cannot reach.

#include "yoke/core/execution_space.hpp"
#include "yoke/detail/operand.hpp"
#include "yoke/detail/shortcut.hpp"

namespace yoke {

namespace detail {

template <Real T>
struct VectorOperations {
  using Scalar = ScalarOperand<T>;

  static void scale(const ExecutionSpace& exec, const Scalar& a, const Operand& x);
  static void add(const ExecutionSpace& exec, const Operand& x, const Operand& y, const Operand& z);
  static void multiply(const ExecutionSpace& exec, const Operand& x, const Operand& y,
                       const Operand& z);
  static void axpy(const ExecutionSpace& exec, const Scalar& a, const Operand& x, const Operand& y);
  static void axpby(const ExecutionSpace& exec, const Scalar& a, const Operand& x, const Scalar& b,
                    const Operand& y);
  static void triad(const ExecutionSpace& exec, const Scalar& a, const Operand& x, const Operand& y,
                    const Operand& z);
};

}  // namespace detail

/// x = a·x. Scaling by 0 keeps NaN, and turns an infinity into one.
template <ScalarInput A, RealOutput X>
void scale(const ExecutionSpace& exec, const A& a, X&& x) {
  using T = ElementOf<X>;
  if (detail::ran_elementwise(exec, detail::Formula::scale_x, a, x, 0, x, x)) return;
  detail::VectorOperations<T>::scale(exec, detail::scalar<T>("a", a), detail::operand("x", x));
}

/// z = x + y.
template <RealInput X, RealInput Y, RealOutput Z>
void add(const ExecutionSpace& exec, const X& x, const Y& y, Z&& z) {
  detail::expect_alike<X, Y, Z>();
  if (detail::ran_elementwise(exec, detail::Formula::add, 0, x, 0, y, z)) return;
  detail::VectorOperations<ElementOf<Z>>::add(exec, detail::operand("x", x),
                                              detail::operand("y", y), detail::operand("z", z));
}

/// z = x·y, element by element.
template <RealInput X, RealInput Y, RealOutput Z>
void multiply(const ExecutionSpace& exec, const X& x, const Y& y, Z&& z) {
  detail::expect_alike<X, Y, Z>();
  if (detail::ran_elementwise(exec, detail::Formula::multiply, 0, x, 0, y, z)) return;
  detail::VectorOperations<ElementOf<Z>>::multiply(
      exec, detail::operand("x", x), detail::operand("y", y), detail::operand("z", z));
}

/// y = a·x + y, rounded once. If a is 0, x is not read.
template <ScalarInput A, RealInput X, RealOutput Y>
void axpy(const ExecutionSpace& exec, const A& a, const X& x, Y&& y) {
  using T = ElementOf<Y>;
  detail::expect_alike<X, Y>();
  if (detail::ran_elementwise(exec, detail::Formula::triad, a, x, 0, y, y)) return;
  detail::VectorOperations<T>::axpy(exec, detail::scalar<T>("a", a), detail::operand("x", x),
                                    detail::operand("y", y));
}

/// y = fma(a, x, b·y). If a is 0, x is not read, and if b is 0, y is not.
template <ScalarInput A, RealInput X, ScalarInput B, RealOutput Y>
void axpby(const ExecutionSpace& exec, const A& a, const X& x, const B& b, Y&& y) {
  using T = ElementOf<Y>;
  detail::expect_alike<X, Y>();
  if (detail::ran_elementwise(exec, detail::Formula::axpby, a, x, b, y, y)) return;
  detail::VectorOperations<T>::axpby(exec, detail::scalar<T>("a", a), detail::operand("x", x),
                                     detail::scalar<T>("b", b), detail::operand("y", y));
}

/// z = a·x + y, rounded once. If a is 0, x is not read.
template <ScalarInput A, RealInput X, RealInput Y, RealOutput Z>
void triad(const ExecutionSpace& exec, const A& a, const X& x, const Y& y, Z&& z) {
  using T = ElementOf<Z>;
  detail::expect_alike<X, Y, Z>();
  if (detail::ran_elementwise(exec, detail::Formula::triad, a, x, 0, y, z)) return;
  detail::VectorOperations<T>::triad(exec, detail::scalar<T>("a", a), detail::operand("x", x),
                                     detail::operand("y", y), detail::operand("z", z));
}

}  // namespace yoke

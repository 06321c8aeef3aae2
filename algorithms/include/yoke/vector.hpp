#pragma once

// Element-wise arithmetic on Arrays and Views of any one rank and shape. Each operation is queued,
// and may return before it has run. The output comes last, and may be exactly one of the inputs.
// Each throws, with the output untouched, for unequal shapes, for any other overlap, and for memory
// that `exec` cannot reach.

#include "yoke/detail/elementwise.hpp"

namespace yoke {

/// x = a·x. Scaling by 0 keeps NaN, and turns an infinity into one.
template <ScalarInput A, RealOutput X>
void scale(const ExecutionSpace& exec, const A& a, X&& x) {
  detail::elementwise(exec, "scale", detail::Formula::scale_x, a, detail::named("x", x), 0,
                      detail::named("x", x), detail::named("x", x));
}

/// z = x + y.
template <RealInput X, RealInput Y, RealOutput Z>
void add(const ExecutionSpace& exec, const X& x, const Y& y, Z&& z) {
  detail::elementwise(exec, "add", detail::Formula::add, 0, detail::named("x", x), 0,
                      detail::named("y", y), detail::named("z", z));
}

/// z = x·y, element by element.
template <RealInput X, RealInput Y, RealOutput Z>
void multiply(const ExecutionSpace& exec, const X& x, const Y& y, Z&& z) {
  detail::elementwise(exec, "multiply", detail::Formula::multiply, 0, detail::named("x", x), 0,
                      detail::named("y", y), detail::named("z", z));
}

/// y = a·x + y, rounded once. If a is 0, x is not read.
template <ScalarInput A, RealInput X, RealOutput Y>
void axpy(const ExecutionSpace& exec, const A& a, const X& x, Y&& y) {
  detail::elementwise(exec, "axpy", detail::Formula::triad, a, detail::named("x", x), 0,
                      detail::named("y", y), detail::named("y", y));
}

/// y = fma(a, x, b·y). If a is 0, x is not read, and if b is 0, y is not.
template <ScalarInput A, RealInput X, ScalarInput B, RealOutput Y>
void axpby(const ExecutionSpace& exec, const A& a, const X& x, const B& b, Y&& y) {
  detail::elementwise(exec, "axpby", detail::Formula::axpby, a, detail::named("x", x), b,
                      detail::named("y", y), detail::named("y", y));
}

/// z = a·x + y, rounded once. If a is 0, x is not read.
template <ScalarInput A, RealInput X, RealInput Y, RealOutput Z>
void triad(const ExecutionSpace& exec, const A& a, const X& x, const Y& y, Z&& z) {
  detail::elementwise(exec, "triad", detail::Formula::triad, a, detail::named("x", x), 0,
                      detail::named("y", y), detail::named("z", z));
}

}  // namespace yoke

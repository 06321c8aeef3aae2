#pragma once

// Reductions over all the elements of an Array or a View of any rank, taken with the last subscript
// fastest whatever the layout. The form that returns a value waits for it. The form that ends in a
// rank-0 `result` is queued. Each throws for memory that `exec` cannot reach, and for a `result`
// that is one of the input's elements.

#include "yoke/backends/kernel_table.hpp"
#include "yoke/detail/checks.hpp"
#include "yoke/detail/plan_loops.hpp"

namespace yoke {

namespace detail {

/// Only `dot` has a y of its own, and the others pass x again. `result` is a rank-0 operand, or
/// else the address of the caller's variable.
template <Real T, class X, class Y, class Result>
[[gnu::always_inline]] inline void reduce(const ExecutionSpace& exec, Reduction reduction,
                                          const X& x, const Y& y, const Result& result) {
  const char* const operation = name_of(reduction);
  const Checks checks(exec, operation);
  checks.same_shape(x, y);
  ReductionJob<T> job;
  if constexpr (std::is_pointer_v<Result>) {
    checks.reachable(x);
    if (reduction == Reduction::dot) checks.reachable(y);
    checks.returned_value();
    job.result = result;
  } else {
    checks.separate_input(x, result);
    if (reduction == Reduction::dot) checks.separate_input(y, result);
    checks.writable(result);
    job.result = result.address();
  }
  const auto start = detail::plan_loops(
      job.nest, has_any_order(reduction) ? Order::memory : Order::subscripts, x, y);
  job.reduction = reduction;
  job.to_caller = std::is_pointer_v<Result>;
  job.plain = job.nest.contiguous();
  detail::set_alone(job.x, static_cast<const T*>(x.address()) + start.of[0]);
  detail::set_alone(job.y, static_cast<const T*>(y.address()) + start.of[1]);
  detail::dispatch(exec.backend(), operation, job);
}

template <class Result, class X, class Y>
[[gnu::always_inline]] inline Result reduce_now(const ExecutionSpace& exec, Reduction reduction,
                                                const X& x, const Y& y) {
  expect_alike<X, Y>();
  Result result{};
  detail::reduce<ElementOf<X>>(exec, reduction, detail::named("x", x), detail::named("y", y),
                               &result);
  return result;
}

template <class X, class Y, class R>
[[gnu::always_inline]] inline void reduce_into(const ExecutionSpace& exec, Reduction reduction,
                                               const X& x, const Y& y, R& result) {
  expect_alike<X, Y>();
  detail::reduce<ElementOf<X>>(exec, reduction, detail::named("x", x), detail::named("y", y),
                               detail::named("result", result));
}

}  // namespace detail

/// The sum of the elements; 0 if there are none.
template <RealInput X>
ElementOf<X> sum(const ExecutionSpace& exec, const X& x) {
  return detail::reduce_now<ElementOf<X>>(exec, detail::Reduction::sum, x, x);
}

template <RealInput X, ResultFor<ElementOf<X>> R>
void sum(const ExecutionSpace& exec, const X& x, R&& result) {
  detail::reduce_into(exec, detail::Reduction::sum, x, x, result);
}

/// The sum of x·y, element by element. Also throws if the shapes differ.
template <RealInput X, RealInput Y>
ElementOf<X> dot(const ExecutionSpace& exec, const X& x, const Y& y) {
  return detail::reduce_now<ElementOf<X>>(exec, detail::Reduction::dot, x, y);
}

template <RealInput X, RealInput Y, ResultFor<ElementOf<X>> R>
void dot(const ExecutionSpace& exec, const X& x, const Y& y, R&& result) {
  detail::reduce_into(exec, detail::Reduction::dot, x, y, result);
}

/// The sum of |x|.
template <RealInput X>
ElementOf<X> norm1(const ExecutionSpace& exec, const X& x) {
  return detail::reduce_now<ElementOf<X>>(exec, detail::Reduction::norm1, x, x);
}

template <RealInput X, ResultFor<ElementOf<X>> R>
void norm1(const ExecutionSpace& exec, const X& x, R&& result) {
  detail::reduce_into(exec, detail::Reduction::norm1, x, x, result);
}

/// The square root of the sum of x², with no overflow or underflow on the way.
template <RealInput X>
ElementOf<X> norm2(const ExecutionSpace& exec, const X& x) {
  return detail::reduce_now<ElementOf<X>>(exec, detail::Reduction::norm2, x, x);
}

template <RealInput X, ResultFor<ElementOf<X>> R>
void norm2(const ExecutionSpace& exec, const X& x, R&& result) {
  detail::reduce_into(exec, detail::Reduction::norm2, x, x, result);
}

/// The largest |x|; NaN if there is one; 0 if there are no elements.
template <RealInput X>
ElementOf<X> norm_max(const ExecutionSpace& exec, const X& x) {
  return detail::reduce_now<ElementOf<X>>(exec, detail::Reduction::norm_max, x, x);
}

template <RealInput X, ResultFor<ElementOf<X>> R>
void norm_max(const ExecutionSpace& exec, const X& x, R&& result) {
  detail::reduce_into(exec, detail::Reduction::norm_max, x, x, result);
}

/// The least element; NaN if there is one; +inf if there are none. −0 is below +0.
template <RealInput X>
ElementOf<X> minimum(const ExecutionSpace& exec, const X& x) {
  return detail::reduce_now<ElementOf<X>>(exec, detail::Reduction::minimum, x, x);
}

template <RealInput X, ResultFor<ElementOf<X>> R>
void minimum(const ExecutionSpace& exec, const X& x, R&& result) {
  detail::reduce_into(exec, detail::Reduction::minimum, x, x, result);
}

/// The greatest element; NaN if there is one; −inf if there are none. +0 is above −0.
template <RealInput X>
ElementOf<X> maximum(const ExecutionSpace& exec, const X& x) {
  return detail::reduce_now<ElementOf<X>>(exec, detail::Reduction::maximum, x, x);
}

template <RealInput X, ResultFor<ElementOf<X>> R>
void maximum(const ExecutionSpace& exec, const X& x, R&& result) {
  detail::reduce_into(exec, detail::Reduction::maximum, x, x, result);
}

/// The lowest index of the largest |x|, or of the first NaN; -1 if there are no elements.
template <RealInput X>
Index argmax_abs(const ExecutionSpace& exec, const X& x) {
  return detail::reduce_now<Index>(exec, detail::Reduction::argmax_abs, x, x);
}

template <RealInput X, ResultFor<Index> R>
void argmax_abs(const ExecutionSpace& exec, const X& x, R&& result) {
  detail::reduce_into(exec, detail::Reduction::argmax_abs, x, x, result);
}

}  // namespace yoke

#pragma once

#include "yoke/backends/kernel_table.hpp"
#include "yoke/detail/checks.hpp"
#include "yoke/detail/plan_loops.hpp"

namespace yoke::detail {

/// Every element-wise operation: z = formula(a, x, b, y). An input that the formula lacks is passed
/// as z, and a scalar that it lacks as 0.
template <Real T, class A, class X, class B, class Y, class Z>
[[gnu::always_inline]] inline void run_formula(const ExecutionSpace& exec, const char* operation,
                                               Formula formula, const A& a, const X& x, const B& b,
                                               const Y& y, const Z& z) {
  const Checks checks(exec, operation);
  checks.elementwise_input(x, z);
  checks.elementwise_input(y, z);
  checks.writable(z);
  const Scalar<T> a_scalar = checks.scalar<T>(a, z);
  const Scalar<T> b_scalar = checks.scalar<T>(b, z);
  if (seldom(z.size() == 0)) return;

  ElementwiseJob<T> job;
  job.a = a_scalar;
  job.b = b_scalar;
  const auto start = detail::plan_loops(job.nest, Order::memory, x, y, z);
  job.formula = formula;
  job.plain = job.nest.contiguous() && job.a.address == nullptr && job.b.address == nullptr;
  detail::set_alone(job.x, static_cast<const T*>(x.address()) + start.of[0]);
  detail::set_alone(job.y, static_cast<const T*>(y.address()) + start.of[1]);
  detail::set_alone(job.z, static_cast<T*>(z.address()) + start.of[2]);
  detail::dispatch(exec.backend(), operation, job);
}

/// The same, for the arguments of a public function.
template <class A, class X, class B, class Y, class Z>
[[gnu::always_inline]] inline void elementwise(const ExecutionSpace& exec, const char* operation,
                                               Formula formula, const A& a, Named<X> x, const B& b,
                                               Named<Y> y, Named<Z> z) {
  using T = ElementOf<Z>;
  detail::expect_alike<X, Y, Z>();
  detail::run_formula<T>(exec, operation, formula, detail::named_scalar<T>("a", a), x,
                         detail::named_scalar<T>("b", b), y, z);
}

}  // namespace yoke::detail

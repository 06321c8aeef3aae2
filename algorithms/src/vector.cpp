#include "yoke/vector.hpp"

#include "checks.hpp"
#include "plan_walk.hpp"
#include "yoke/backends/kernel_table.hpp"
#include "yoke/copy.hpp"

namespace yoke::detail {
namespace {

/// An input that the formula lacks is passed as z, and a scalar that it lacks as null.
template <class T>
void elementwise(const ExecutionSpace& exec, const char* operation, Formula formula,
                 const ScalarOperand<T>* a, const Operand& x, const ScalarOperand<T>* b,
                 const Operand& y, const Operand& z) {
  const Checks checks(exec, operation);
  if (&x != &z) checks.elementwise_input(x, z);
  if (&y != &z) checks.elementwise_input(y, z);
  checks.writable(z);
  const Scalar<T> a_scalar = a != nullptr ? checks.scalar(*a, z) : Scalar<T>{};
  const Scalar<T> b_scalar = b != nullptr ? checks.scalar(*b, z) : Scalar<T>{};
  if (z.size() == 0) return;

  const PlannedWalk<3> plan = plan_walk<3>({&x, &y, &z}, Order::memory);
  submit(exec.backend(), operation, 0, exec.backend().kernels().of<T>().elementwise,
         ElementwiseJob<T>{formula, a_scalar, b_scalar, plan.start<T>(0), plan.start<T>(1),
                           plan.start<T>(2), plan.walk});
}

}  // namespace

template <Real T>
void fill(const ExecutionSpace& exec, const ScalarOperand<T>& value, const Operand& x) {
  elementwise<T>(exec, "fill", Formula::fill, &value, x, nullptr, x, x);
}

template <Real T>
void VectorOperations<T>::scale(const ExecutionSpace& exec, const Scalar& a, const Operand& x) {
  elementwise<T>(exec, "scale", Formula::scale_x, &a, x, nullptr, x, x);
}

template <Real T>
void VectorOperations<T>::add(const ExecutionSpace& exec, const Operand& x, const Operand& y,
                              const Operand& z) {
  elementwise<T>(exec, "add", Formula::add, nullptr, x, nullptr, y, z);
}

template <Real T>
void VectorOperations<T>::multiply(const ExecutionSpace& exec, const Operand& x, const Operand& y,
                                   const Operand& z) {
  elementwise<T>(exec, "multiply", Formula::multiply, nullptr, x, nullptr, y, z);
}

template <Real T>
void VectorOperations<T>::axpy(const ExecutionSpace& exec, const Scalar& a, const Operand& x,
                               const Operand& y) {
  elementwise<T>(exec, "axpy", Formula::triad, &a, x, nullptr, y, y);
}

template <Real T>
void VectorOperations<T>::axpby(const ExecutionSpace& exec, const Scalar& a, const Operand& x,
                                const Scalar& b, const Operand& y) {
  elementwise<T>(exec, "axpby", Formula::axpby, &a, x, &b, y, y);
}

template <Real T>
void VectorOperations<T>::triad(const ExecutionSpace& exec, const Scalar& a, const Operand& x,
                                const Operand& y, const Operand& z) {
  elementwise<T>(exec, "triad", Formula::triad, &a, x, nullptr, y, z);
}

template void fill(const ExecutionSpace&, const ScalarOperand<float>&, const Operand&);
template void fill(const ExecutionSpace&, const ScalarOperand<double>&, const Operand&);
template struct VectorOperations<float>;
template struct VectorOperations<double>;

}  // namespace yoke::detail

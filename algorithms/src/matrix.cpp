#include "yoke/matrix.hpp"

#include "checks.hpp"
#include "yoke/backends/kernel_table.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail {
namespace {

/// A vector becomes one column.
template <class T>
Matrix<T> as_matrix(const Operand& operand) {
  Matrix<T> matrix{static_cast<T*>(operand.data), operand.extents[0], 1, operand.strides[0], 1};
  if (operand.rank == 2) {
    matrix.columns = operand.extents[1];
    matrix.column_stride = operand.strides[1];
  }
  if (operand.size() == 0) return {nullptr, matrix.rows, matrix.columns, 0, 0};
  // The stride of an extent of 1 is arbitrary. Make it the longer one, so that it misleads no
  // kernel.
  if (matrix.columns == 1) matrix.column_stride = matrix.rows * matrix.row_stride;
  if (matrix.rows == 1) matrix.row_stride = matrix.columns * matrix.column_stride;
  return matrix;
}

template <class T>
ProductJob<T> checked_product(const ExecutionSpace& exec, const char* operation,
                              const ScalarOperand<T>& alpha, const Operand& a, const Operand& b,
                              const ScalarOperand<T>& beta, const Operand& c) {
  const Checks checks(exec, operation);
  checks.separate_input(a, c);
  checks.separate_input(b, c);
  checks.writable(c);
  ProductJob<T> job{checks.scalar(alpha, c), checks.scalar(beta, c), as_matrix<const T>(a),
                    as_matrix<const T>(b), as_matrix<T>(c)};
  if (job.a.columns == 0) job.alpha = {};  // An infinite alpha times an empty sum must not be NaN.
  return job;
}

}  // namespace

template <Real T>
void gemv(const ExecutionSpace& exec, const ScalarOperand<T>& alpha, const Operand& a,
          const Operand& x, const ScalarOperand<T>& beta, const Operand& y) {
  if (a.extents[1] != x.extents[0]) {
    fail("gemv: ", describe_shape(a), " and ", describe_shape(x),
         "; A's columns must equal x's length");
  }
  if (a.extents[0] != y.extents[0]) {
    fail("gemv: ", describe_shape(a), " and ", describe_shape(y),
         "; A's rows must equal y's length");
  }
  const ProductJob<T> job = checked_product(exec, "gemv", alpha, a, x, beta, y);
  if (y.size() > 0) submit(exec.backend(), "gemv", 0, exec.backend().kernels().of<T>().gemv, job);
}

template <Real T>
void gemm(const ExecutionSpace& exec, const char* operation, const ScalarOperand<T>& alpha,
          const Operand& a, const Operand& b, const ScalarOperand<T>& beta, const Operand& c) {
  if (a.extents[1] != b.extents[0]) {
    fail(operation, ": ", describe_shape(a), " and ", describe_shape(b),
         "; A's columns must equal B's rows");
  }
  if (c.extents[0] != a.extents[0] || c.extents[1] != b.extents[1]) {
    fail(operation, ": ", describe_shape(a), ", ", describe_shape(b), " and ", describe_shape(c),
         "; C must be ", a.extents[0], "x", b.extents[1]);
  }
  ProductJob<T> job = checked_product(exec, operation, alpha, a, b, beta, c);
  if (c.size() == 0) return;
  // The transposed product has the same chains, so kernels need only serve a C that lies by rows.
  if (!job.c.lies_by_rows()) {
    job = {job.alpha, job.beta, job.b.transposed(), job.a.transposed(), job.c.transposed()};
  }
  submit(exec.backend(), operation, 0, exec.backend().kernels().of<T>().gemm, job);
}

template void gemv(const ExecutionSpace&, const ScalarOperand<float>&, const Operand&,
                   const Operand&, const ScalarOperand<float>&, const Operand&);
template void gemv(const ExecutionSpace&, const ScalarOperand<double>&, const Operand&,
                   const Operand&, const ScalarOperand<double>&, const Operand&);
template void gemm(const ExecutionSpace&, const char*, const ScalarOperand<float>&, const Operand&,
                   const Operand&, const ScalarOperand<float>&, const Operand&);
template void gemm(const ExecutionSpace&, const char*, const ScalarOperand<double>&, const Operand&,
                   const Operand&, const ScalarOperand<double>&, const Operand&);

}  // namespace yoke::detail

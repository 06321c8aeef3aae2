#include "yoke/matrix.hpp"

#include "checks.hpp"
#include "yoke/backends/kernel_table.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail {
namespace {

/// A vector becomes one column, and a batch its first matrix.
template <class T>
Matrix<T> as_matrix(const Operand& operand) {
  const int first = operand.rank == 3 ? 1 : 0;
  Matrix<T> matrix{static_cast<T*>(operand.data), operand.extents[first], 1, operand.strides[first],
                   1};
  if (operand.rank > 1) {
    matrix.columns = operand.extents[first + 1];
    matrix.column_stride = operand.strides[first + 1];
  }
  if (operand.size() == 0) return {nullptr, matrix.rows, matrix.columns, 0, 0};
  // The stride of an extent of 1 is arbitrary. Make it the longer one, so that it misleads no
  // kernel.
  if (matrix.columns == 1) matrix.column_stride = matrix.rows * matrix.row_stride;
  if (matrix.rows == 1) matrix.row_stride = matrix.columns * matrix.column_stride;
  return matrix;
}

template <class T, class In = T, class Out = T>
ProductJob<T, In, Out> checked_product(const ExecutionSpace& exec, const char* operation,
                                       const ScalarOperand<T>& alpha, const Operand& a,
                                       const Operand& b, const ScalarOperand<T>& beta,
                                       const Operand& c) {
  const Checks checks(exec, operation);
  checks.separate_input(a, c);
  checks.separate_input(b, c);
  checks.writable(c);
  ProductJob<T, In, Out> job{checks.scalar(alpha, c), checks.scalar(beta, c),
                             as_matrix<const In>(a), as_matrix<const In>(b), as_matrix<Out>(c)};
  if (job.a.columns == 0) job.alpha = {};  // An infinite alpha times an empty sum must not be NaN.
  return job;
}

void check_gemm_shapes(const char* operation, const Operand& a, const Operand& b,
                       const Operand& c) {
  const int rows = c.rank - 2;
  const int columns = c.rank - 1;
  if (a.extents[columns] != b.extents[rows]) {
    fail(operation, ": ", describe_shape(a), " and ", describe_shape(b),
         "; A's columns must equal B's rows");
  }
  const auto refuse = [&](const auto&... remedy) {
    fail(operation, ": ", describe_shape(a), ", ", describe_shape(b), " and ", describe_shape(c),
         "; ", remedy...);
  };
  if (c.extents[rows] != a.extents[rows] || c.extents[columns] != b.extents[columns]) {
    refuse(c.rank == 3 ? "C's matrices" : "C", " must be ", a.extents[rows], "x",
           b.extents[columns]);
  }
  for (const Index count : {a.extents[0], b.extents[0]}) {
    if (c.rank == 3 && count != c.extents[0] && count != 1) {
      refuse("A and B must each have as many matrices as C, or one");
    }
  }
}

Index batch_stride(const Operand& operand) {
  return operand.extents[0] > 1 && operand.size() > 0 ? operand.strides[0] : 0;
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

template <class In, class Out>
void gemm(const ExecutionSpace& exec, const char* operation,
          const ScalarOperand<Accumulator<In>>& alpha, const Operand& a, const Operand& b,
          const ScalarOperand<Accumulator<In>>& beta, const Operand& c, Math math) {
  check_gemm_shapes(operation, a, b, c);
  auto job = checked_product<Accumulator<In>, In, Out>(exec, operation, alpha, a, b, beta, c);
  if (c.size() == 0) return;
  job.math = math;
  if (c.rank == 3) job.batch = {c.extents[0], batch_stride(a), batch_stride(b), batch_stride(c)};
  // The transposed product has the same chains, so kernels need only serve a C that lies by rows.
  if (!job.c.lies_by_rows()) {
    job.a = std::exchange(job.b, job.a.transposed()).transposed();
    job.c = job.c.transposed();
    std::swap(job.batch.a_stride, job.batch.b_stride);
  }
  const KernelTable& kernels = exec.backend().kernels();
  if constexpr (Half<In>) {
    submit(exec.backend(), operation, 0, kernels.half_gemm, HalfProduct(job));
  } else {
    submit(exec.backend(), operation, 0, kernels.of<In>().gemm, job);
  }
}

template void gemv(const ExecutionSpace&, const ScalarOperand<float>&, const Operand&,
                   const Operand&, const ScalarOperand<float>&, const Operand&);
template void gemv(const ExecutionSpace&, const ScalarOperand<double>&, const Operand&,
                   const Operand&, const ScalarOperand<double>&, const Operand&);

template <class T>
using Gemm = void(const ExecutionSpace&, const char*, const ScalarOperand<T>&, const Operand&,
                  const Operand&, const ScalarOperand<T>&, const Operand&, Math);
template Gemm<float> gemm<float, float>;
template Gemm<double> gemm<double, double>;
template Gemm<float> gemm<Float16, Float16>;
template Gemm<float> gemm<Float16, float>;
template Gemm<float> gemm<BFloat16, BFloat16>;
template Gemm<float> gemm<BFloat16, float>;

}  // namespace yoke::detail

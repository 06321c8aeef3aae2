#pragma once

#include "yoke/backends/float_mode.hpp"
#include "yoke/backends/kernel_table.hpp"

namespace yoke::detail::cpu::YOKE_ISA {

void elementwise(Backend& backend, const ElementwiseJob<float>& job);
void elementwise(Backend& backend, const ElementwiseJob<double>& job);
void reduce(Backend& backend, const ReductionJob<float>& job);
void reduce(Backend& backend, const ReductionJob<double>& job);
void gemv(Backend& backend, const ProductJob<float>& job);
void gemv(Backend& backend, const ProductJob<double>& job);
void gemm(Backend& backend, const ProductJob<float>& job);
void gemm(Backend& backend, const ProductJob<double>& job);
void half_gemm(Backend& backend, const HalfProduct& product);

/// No side of a small product is longer than this.
inline constexpr int most_small_side = 24;

/// Members [begin, end) of a batch of small products, on the calling thread.
void small_gemms(const ProductJob<float>& job, Index begin, Index end);
void small_gemms(const ProductJob<double>& job, Index begin, Index end);

double float_probe(Backend& backend);
double double_probe(Backend& backend);
void memory_probe(Backend& backend, double* data, Index count, bool write);

/// If alpha is 0, sets C = beta·C and returns true.
template <class T>
bool scales_only(Backend& backend, const ProductJob<T>& job) {
  const DefaultFloatMode mode;  // The caller's mode may take a subnormal alpha for 0.
  if (job.alpha.get() != 0) return false;
  const Matrix<T>& c = job.c;
  Walk<3> walk{2, c.rows * c.columns, {c.rows, c.columns}, {}};
  for (auto& strides : walk.strides) {
    strides[0] = c.row_stride;
    strides[1] = c.column_stride;
  }
  elementwise(backend,
              ElementwiseJob<T>{Formula::axpby, {}, job.beta, c.data, c.data, c.data, walk});
  return true;
}

}  // namespace yoke::detail::cpu::YOKE_ISA

#pragma once

#include "yoke/backends/direct_kernels.hpp"
#include "yoke/backends/kernel_table.hpp"
#include "yoke/core/float_mode.hpp"

namespace yoke::detail::cpu::YOKE_ISA {

void copy(Backend& backend, const CopyJob& job);
void elementwise(Backend& backend, const ElementwiseJob<float>& job);
void elementwise(Backend& backend, const ElementwiseJob<double>& job);
void reduce(Backend& backend, const ReductionJob<float>& job);
void reduce(Backend& backend, const ReductionJob<double>& job);
void gemv(Backend& backend, const ProductJob<float>& job);
void gemv(Backend& backend, const ProductJob<double>& job);

// The direct kernels. Each runs a short call itself, and makes a job of any other.

template <class T>
typename DirectKernels<T>::Elementwise direct_elementwise(Formula formula);

template <class T>
typename DirectKernels<T>::Reduce direct_reduce(Reduction reduction);

template <class T>
void gemv_directly(Backend& backend, T alpha, const Matrix<const T>& a, const T* x, T beta, T* y);

template <class T>
void gemm_directly(Backend& backend, T alpha, const Matrix<const T>& a, const Matrix<const T>& b,
                   T beta, const Matrix<T>& c);

/// Stores whole lines past the caches. The caller must flush them.
void copy_past_caches(const std::byte* from, std::byte* to, Index bytes, bool prefetches);

double float_probe(Backend& backend);
double double_probe(Backend& backend);
void memory_probe(Backend& backend, double* data, Index count, Traffic traffic);

}  // namespace yoke::detail::cpu::YOKE_ISA

#pragma once

// A GEMM as its kernels see it, and the kernels that route.cpp chooses from.

#include "kernels.hpp"
#include "yoke/backends/workspace.hpp"

namespace yoke::detail::cuda {

/// Hands out one product's workspace, which in all stays within the size of its operands.
class WorkspaceBudget {
 public:
  template <class T, class In, class Out>
  WorkspaceBudget(Queue& queue, const ProductJob<T, In, Out>& job)
      : queue_(queue),
        left_(bytes_of(job.a, job.batch.a_stride != 0 ? job.batch.count : 1) +
              bytes_of(job.b, job.batch.b_stride != 0 ? job.batch.count : 1) +
              bytes_of(job.c, job.batch.count)) {}

  bool allows(Index bytes) const { return static_cast<double>(bytes) <= left_; }

  /// Empty if the budget or the pool lacks the memory.
  Allocation take(Index bytes) {
    if (!allows(bytes)) return {};
    left_ -= static_cast<double>(bytes);
    return gemm_workspace(queue_, bytes);
  }

 private:
  template <class T>
  static double bytes_of(const Matrix<T>& matrix, Index count) {
    return static_cast<double>(matrix.rows * matrix.columns * count) * sizeof(T);
  }

  Queue& queue_;
  double left_;
};

template <class Job>
struct ChainedProduct {
  Job job;
  Index chain_length;
  Index chains;
  typename Job::Sum* partial;  ///< Where the raw sums go, if there are several chains.
  const unsigned* served;      ///< If set and not 0, an earlier kernel has done the work.
};

template <class T>
using RealProduct = ChainedProduct<ProductJob<T>>;

/// For tiny matrices. False, with nothing queued, for any others.
template <class T>
bool gemm_tiny(Queue& queue, const ProductJob<T>& job);

/// Slow, but needs no workspace however many chains there are.
template <class T>
void gemm_plainly(Queue& queue, const ProductJob<T>& job, Index chain_length);

/// For any GPU.
template <class Job>
void gemm_with_fma(Queue& queue, const ChainedProduct<Job>& product);

void gemm_on_hopper(Queue& queue, const RealProduct<float>& product, WorkspaceBudget& budget);
void gemm_on_hopper(Queue& queue, const RealProduct<double>& product, WorkspaceBudget& budget);

/// For 16-bit numbers. False, with nothing queued, if it lacks the workspace to align an operand.
template <class Job>
bool half_gemm_on_hopper(Queue& queue, const ChainedProduct<Job>& product, WorkspaceBudget& budget);

/// Tries `Math::fast`. Unless the result is empty, the word at its start will say whether that
/// served the product.
Allocation fast_gemm_on_hopper(Queue& queue, const ProductJob<float>& job, WorkspaceBudget& budget);

}  // namespace yoke::detail::cuda

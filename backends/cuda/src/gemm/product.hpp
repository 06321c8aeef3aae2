#pragma once

// A GEMM as its kernels see it, and the kernels that route.cpp chooses from.

#include "gemm/equipment.hpp"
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

template <class In, class Out>
using HalfProduct = ChainedProduct<ProductJob<float, In, Out>>;

/// A, or B transposed: its rows are C's rows or columns, and its columns are k.
template <class T>
struct Panel {
  Matrix<const T> matrix;
  bool along_k;  ///< Whether a row's elements lie closer together than a column's.
  Index next;    ///< How far on the next member of a batch lies, or a split panel's low plane.
};

/// What a split product adds to a plain one.
struct SplitScales {
  const unsigned* servable;  ///< Not 0 if the split keeps enough bits.
  const float* of_rows;      ///< The factors that undo the scaling.
  const float* of_columns;
};

/// `Math::fast`'s operands, each as a high and a low plane.
struct SplitPanels {
  Allocation workspace;
  Panel<Float16> a;
  Panel<Float16> b;
  SplitScales scales;
};

/// Queues the split. The workspace is empty, and nothing is queued, if the product is too small to
/// gain or the memory is lacking.
SplitPanels split_panels(Queue& queue, const ProductJob<float>& job, WorkspaceBudget& budget);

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

void gemm_with_mma(Queue& queue, const RealProduct<double>& product);

// For 16-bit numbers in panels whose lines are dense and aligned to packets. Hopper's return false,
// with nothing queued, if its accelerator cannot read them.

template <class In, class Out>
bool half_gemm_on_hopper(Queue& queue, const HalfProduct<In, Out>& product, const Panel<In>& a,
                         const Panel<In>& b);

template <class In, class Out>
void half_gemm_with_mma(Queue& queue, const HalfProduct<In, Out>& product, const Panel<In>& a,
                        const Panel<In>& b);

bool split_gemm_on_hopper(Queue& queue, const RealProduct<float>& product,
                          const SplitPanels& split);
void split_gemm_with_mma(Queue& queue, const RealProduct<float>& product, const SplitPanels& split);

}  // namespace yoke::detail::cuda

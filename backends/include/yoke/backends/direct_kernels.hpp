#pragma once

// Second entries to a backend's kernels, for calls so short that describing them in a job would
// take as long as the work. Operands are in host memory, have passed every check, and are not
// empty. Vectors are dense. The work is done on return.

#include <type_traits>

#include "yoke/backends/formula.hpp"
#include "yoke/backends/reduction_kind.hpp"
#include "yoke/backends/strided_matrix.hpp"
#include "yoke/core/backend.hpp"

namespace yoke::detail {

template <class T>
struct DirectKernels {
  using Elementwise = void (*)(Backend&, T a, const T* x, T b, const T* y, T* z, Index count);
  using Reduce = void (*)(Backend&, const T* x, const T* y, Index count, void* result);

  Elementwise elementwise[formula_count];
  Reduce reduce[reduction_count];
  void (*gemv)(Backend&, T alpha, const Matrix<const T>& a, const T* x, T beta, T* y);

  /// C's rows are dense.
  void (*gemm)(Backend&, T alpha, const Matrix<const T>& a, const Matrix<const T>& b, T beta,
               const Matrix<T>& c);
};

struct DirectTable {
  DirectKernels<float> floats;
  DirectKernels<double> doubles;

  template <Real T>
  const DirectKernels<T>& of() const {
    if constexpr (std::is_same_v<T, float>) {
      return floats;
    } else {
      return doubles;
    }
  }
};

}  // namespace yoke::detail

#pragma once

// The routines with the reference BLAS's rules, for column-major matrices. The Fortran and the
// CBLAS symbols both end here. A BLAS cannot return a failure, so one ends the process with a
// message.

#include <optional>

#include "yoke/core/config.hpp"

namespace yoke::detail::blas {

/// Empty if the caller's letter or number was not a valid one.
using Transposed = std::optional<bool>;

template <Real T>
struct Routines {
  static void axpy(int n, T alpha, const T* x, int incx, T* y, int incy) noexcept;
  static void scal(int n, T alpha, T* x, int incx) noexcept;
  static void copy(int n, const T* x, int incx, T* y, int incy) noexcept;
  static T dot(int n, const T* x, int incx, const T* y, int incy) noexcept;
  static T nrm2(int n, const T* x, int incx) noexcept;
  static T asum(int n, const T* x, int incx) noexcept;

  /// Counts from 1, and is 0 if there are no elements.
  static int iamax(int n, const T* x, int incx) noexcept;

  /// These return 0, or else do nothing and return the position of the first bad argument.
  static int gemv(Transposed transa, int m, int n, T alpha, const T* a, int lda, const T* x,
                  int incx, T beta, T* y, int incy) noexcept;
  static int gemm(Transposed transa, Transposed transb, int m, int n, int k, T alpha, const T* a,
                  int lda, const T* b, int ldb, T beta, T* c, int ldc) noexcept;
};

}  // namespace yoke::detail::blas

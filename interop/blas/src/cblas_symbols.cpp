// The CBLAS symbols, with 32-bit integers. A row-major call is the column-major one on transposes.

#include <algorithm>
#include <cstddef>

#include "handlers.hpp"
#include "routines.hpp"

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): CBLAS fixes the names.

namespace {

using yoke::detail::blas::report_to_cblas_xerbla;
using yoke::detail::blas::Routines;
using yoke::detail::blas::Transposed;

constexpr int row_major = 101;
constexpr int column_major = 102;
constexpr int as_stored = 111;
constexpr int conjugate = 114;  // OpenBLAS's CblasConjNoTrans.

Transposed transposed(int code) {
  if (code < as_stored || code > conjugate) return std::nullopt;
  return code != as_stored && code != conjugate;
}

/// CBLAS's position for Fortran's, which lacks the layout.
int shifted(int position) { return position == 0 ? 0 : position + 1; }

int swapped(int position, int first, int second) {
  return position == first ? second : position == second ? first : position;
}

template <class T>
int gemv(int layout, int trans, int m, int n, T alpha, const T* a, int lda, const T* x, int incx,
         T beta, T* y, int incy) {
  if (layout != row_major && layout != column_major) return 1;
  const Transposed transa = transposed(trans);
  if (layout == column_major || !transa) {
    return shifted(Routines<T>::gemv(transa, m, n, alpha, a, lda, x, incx, beta, y, incy));
  }
  return swapped(shifted(Routines<T>::gemv(!*transa, n, m, alpha, a, lda, x, incx, beta, y, incy)),
                 3, 4);
}

template <class T>
int gemm(int layout, int trans_a, int trans_b, int m, int n, int k, T alpha, const T* a, int lda,
         const T* b, int ldb, T beta, T* c, int ldc) {
  if (layout != row_major && layout != column_major) return 1;
  const Transposed transa = transposed(trans_a);
  const Transposed transb = transposed(trans_b);
  if (layout == column_major || !transa || !transb) {
    return shifted(Routines<T>::gemm(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc));
  }
  const int position =
      shifted(Routines<T>::gemm(transb, transa, n, m, k, alpha, b, ldb, a, lda, beta, c, ldc));
  return swapped(swapped(position, 4, 5), 9, 11);
}

}  // namespace

#define YOKE_CBLAS_SYMBOLS(T, p)                                                                  \
  void cblas_##p##axpy(int n, T alpha, const T* x, int incx, T* y, int incy) {                    \
    Routines<T>::axpy(n, alpha, x, incx, y, incy);                                                \
  }                                                                                               \
  void cblas_##p##scal(int n, T alpha, T* x, int incx) { Routines<T>::scal(n, alpha, x, incx); }  \
  void cblas_##p##copy(int n, const T* x, int incx, T* y, int incy) {                             \
    Routines<T>::copy(n, x, incx, y, incy);                                                       \
  }                                                                                               \
  T cblas_##p##dot(int n, const T* x, int incx, const T* y, int incy) {                           \
    return Routines<T>::dot(n, x, incx, y, incy);                                                 \
  }                                                                                               \
  T cblas_##p##nrm2(int n, const T* x, int incx) { return Routines<T>::nrm2(n, x, incx); }        \
  T cblas_##p##asum(int n, const T* x, int incx) { return Routines<T>::asum(n, x, incx); }        \
  std::size_t cblas_i##p##amax(int n, const T* x, int incx) {                                     \
    return static_cast<std::size_t>(std::max(Routines<T>::iamax(n, x, incx) - 1, 0));             \
  }                                                                                               \
  void cblas_##p##gemv(int layout, int trans, int m, int n, T alpha, const T* a, int lda,         \
                       const T* x, int incx, T beta, T* y, int incy) {                            \
    const int bad = gemv(layout, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);             \
    if (bad != 0) report_to_cblas_xerbla("cblas_" #p "gemv", bad, __builtin_return_address(0));   \
  }                                                                                               \
  void cblas_##p##gemm(int layout, int trans_a, int trans_b, int m, int n, int k, T alpha,        \
                       const T* a, int lda, const T* b, int ldb, T beta, T* c, int ldc) {         \
    const int bad = gemm(layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc); \
    if (bad != 0) report_to_cblas_xerbla("cblas_" #p "gemm", bad, __builtin_return_address(0));   \
  }

extern "C" {
YOKE_CBLAS_SYMBOLS(float, s)
YOKE_CBLAS_SYMBOLS(double, d)
}

// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

// The Fortran symbols, with 32-bit integers. The lengths that follow a call's other arguments are
// not needed, and C callers leave them out.

#include <string_view>

#include "handlers.hpp"
#include "routines.hpp"

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): BLAS fixes the names.

namespace {

using yoke::detail::blas::report_to_xerbla;
using yoke::detail::blas::Routines;

yoke::detail::blas::Transposed transposed(const char* letter) {
  // R is OpenBLAS's letter for conjugating alone.
  if (std::string_view("NnRr").find(*letter) != std::string_view::npos) return false;
  if (std::string_view("TtCc").find(*letter) != std::string_view::npos) return true;
  return std::nullopt;
}

}  // namespace

#define YOKE_FORTRAN_SYMBOLS(T, p, P)                                                              \
  void p##axpy_(const int* n, const T* alpha, const T* x, const int* incx, T* y,                   \
                const int* incy) {                                                                 \
    Routines<T>::axpy(*n, *alpha, x, *incx, y, *incy);                                             \
  }                                                                                                \
  void p##scal_(const int* n, const T* alpha, T* x, const int* incx) {                             \
    Routines<T>::scal(*n, *alpha, x, *incx);                                                       \
  }                                                                                                \
  void p##copy_(const int* n, const T* x, const int* incx, T* y, const int* incy) {                \
    Routines<T>::copy(*n, x, *incx, y, *incy);                                                     \
  }                                                                                                \
  T p##dot_(const int* n, const T* x, const int* incx, const T* y, const int* incy) {              \
    return Routines<T>::dot(*n, x, *incx, y, *incy);                                               \
  }                                                                                                \
  T p##nrm2_(const int* n, const T* x, const int* incx) {                                          \
    return Routines<T>::nrm2(*n, x, *incx);                                                        \
  }                                                                                                \
  T p##asum_(const int* n, const T* x, const int* incx) {                                          \
    return Routines<T>::asum(*n, x, *incx);                                                        \
  }                                                                                                \
  int i##p##amax_(const int* n, const T* x, const int* incx) {                                     \
    return Routines<T>::iamax(*n, x, *incx);                                                       \
  }                                                                                                \
  void p##gemv_(const char* transa, const int* m, const int* n, const T* alpha, const T* a,        \
                const int* lda, const T* x, const int* incx, const T* beta, T* y,                  \
                const int* incy) {                                                                 \
    const int bad =                                                                                \
        Routines<T>::gemv(transposed(transa), *m, *n, *alpha, a, *lda, x, *incx, *beta, y, *incy); \
    if (bad != 0) report_to_xerbla(P "GEMV ", bad, __builtin_return_address(0));                   \
  }                                                                                                \
  void p##gemm_(const char* transa, const char* transb, const int* m, const int* n, const int* k,  \
                const T* alpha, const T* a, const int* lda, const T* b, const int* ldb,            \
                const T* beta, T* c, const int* ldc) {                                             \
    const int bad = Routines<T>::gemm(transposed(transa), transposed(transb), *m, *n, *k, *alpha,  \
                                      a, *lda, b, *ldb, *beta, c, *ldc);                           \
    if (bad != 0) report_to_xerbla(P "GEMM ", bad, __builtin_return_address(0));                   \
  }

extern "C" {
YOKE_FORTRAN_SYMBOLS(float, s, "S")
YOKE_FORTRAN_SYMBOLS(double, d, "D")
}

// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

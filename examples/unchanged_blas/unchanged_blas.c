// A program that knows only BLAS. With libyoke_blas.so linked or preloaded, it prints the same
// digits at every OMP_NUM_THREADS, and with or without a GPU.

#include <stdio.h>
#include <stdlib.h>

// NOLINTBEGIN(readability-identifier-naming)
void dgemm_(const char* transa, const char* transb, const int* m, const int* n, const int* k,
            const double* alpha, const double* a, const int* lda, const double* b, const int* ldb,
            const double* beta, double* c, const int* ldc);
double ddot_(const int* n, const double* x, const int* incx, const double* y, const int* incy);
// NOLINTEND(readability-identifier-naming)

enum { side = 700, count = side * side };

int main(void) {
  static double a[count];
  static double gram[count];
  unsigned long long state = 1;
  for (int i = 0; i < count; ++i) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    a[i] = (double)(state >> 11) * 0x1p-53 - 0.5;
  }

  const int n = side;
  const int all = count;
  const int unit = 1;
  const double one = 1;
  const double zero = 0;
  dgemm_("T", "N", &n, &n, &n, &one, a, &n, a, &n, &zero, gram, &n);
  const double squares = ddot_(&all, a, &unit, a, &unit);
  printf("|A|^2 = %.17g, |A'A|^2 = %.17g\n", squares, ddot_(&all, gram, &unit, gram, &unit));

  double gap = -squares;  // The trace of A'A is |A|^2.
  for (int i = 0; i < count; i += side + 1) gap += gram[i];
  return gap > -1e-8 && gap < 1e-8 ? EXIT_SUCCESS : EXIT_FAILURE;
}

// A module with an error handler of its own, which late_loader.c opens as Python opens NumPy.

#include <stddef.h>

// NOLINTBEGIN(readability-identifier-naming)
void sgemv_(const char*, const int*, const int*, const float*, const float*, const int*,
            const float*, const int*, const float*, float*, const int*);
void cblas_sgemv(int, int, int, int, float, const float*, int, const float*, int, float, float*,
                 int);
// NOLINTEND(readability-identifier-naming)

static int noted;

// NOLINTNEXTLINE(readability-identifier-naming)
void xerbla_(const char* name, const int* position, size_t length) {
  (void)name;
  (void)length;
  noted = 100 * noted + *position;
}

int call_badly(void) {
  const int two = 2;
  const int one = 1;
  const float zero = 0;
  sgemv_("n", &two, &two, &zero, NULL, &one, NULL, &one, &zero, NULL, &one);
  cblas_sgemv(101, 111, -1, 2, 0, NULL, 2, NULL, 1, 0, NULL, 1);
  return noted;
}

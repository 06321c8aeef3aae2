// Makes a mistake with no handler of its own: in CBLAS if there is an argument, and else in
// Fortran.

#include <stddef.h>

// NOLINTBEGIN(readability-identifier-naming)
void sgemv_(const char*, const int*, const int*, const float*, const float*, const int*,
            const float*, const int*, const float*, float*, const int*);
void cblas_sgemv(int, int, int, int, float, const float*, int, const float*, int, float, float*,
                 int);
// NOLINTEND(readability-identifier-naming)

int main(int argc, char** argv) {
  (void)argv;
  const int two = 2;
  const int one = 1;
  const float zero = 0;
  if (argc > 1) cblas_sgemv(101, 111, -1, 2, 0, NULL, 2, NULL, 1, 0, NULL, 1);
  sgemv_("n", &two, &two, &zero, NULL, &one, NULL, &one, &zero, NULL, &one);
  return 0;
}

// The largest eigenvalue of a matrix by power iteration, from C, on whichever backend the machine
// or YOKE_BACKEND picks. The matrix is min(i, j), whose eigenvalues are known.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <yoke.h>

#define SIDE 300

#define TRY(call)                         \
  do {                                    \
    const yoke_status status = (call);    \
    if (status != YOKE_OK) return status; \
  } while (0)

static yoke_status iterate(const yoke_space* space, yoke_view a, yoke_view x, yoke_view y,
                           double* eigenvalue) {
  TRY(yoke_fill(space, 1, x));
  for (int step = 0; step < 30; ++step) {
    TRY(yoke_gemv(space, 1, a, x, 0, y));
    TRY(yoke_norm2(space, y, eigenvalue));
    TRY(yoke_axpby(space, 1 / *eigenvalue, y, 0, x));
  }
  return YOKE_OK;
}

/// The caller frees the space and the arrays, even after a failure.
static yoke_status solve(yoke_space** space, yoke_array* arrays[3], double* eigenvalue) {
  static double mine[SIDE][SIDE];
  for (int i = 0; i < SIDE; ++i) {
    for (int j = 0; j < SIDE; ++j) mine[i][j] = 1 + (i < j ? i : j);
  }
  TRY(yoke_space_select(NULL, space));
  fprintf(stderr, "power on %s\n", yoke_space_name(*space));

  const int64_t extents[] = {SIDE, SIDE};
  TRY(yoke_array_create(*space, YOKE_F64, 1, extents, YOKE_ROW_MAJOR, YOKE_DEVICE, "x",
                        &arrays[0]));
  TRY(yoke_array_create(*space, YOKE_F64, 1, extents, YOKE_ROW_MAJOR, YOKE_DEVICE, "y",
                        &arrays[1]));

  // The CPU reads the program's own array in place. A GPU needs a copy.
  yoke_view a = yoke_matrix(mine, YOKE_F64, SIDE, SIDE, YOKE_ROW_MAJOR, SIDE, YOKE_HOST);
  if (yoke_space_memory(*space) == YOKE_DEVICE) {
    TRY(yoke_array_create(*space, YOKE_F64, 2, extents, YOKE_ROW_MAJOR, YOKE_DEVICE, "A",
                          &arrays[2]));
    TRY(yoke_copy(*space, a, yoke_array_view(arrays[2])));
    a = yoke_array_view(arrays[2]);
  }
  return iterate(*space, a, yoke_array_view(arrays[0]), yoke_array_view(arrays[1]), eigenvalue);
}

int main(void) {
  yoke_space* space = NULL;
  yoke_array* arrays[3] = {NULL, NULL, NULL};
  double eigenvalue = 0;
  const yoke_status status = solve(&space, arrays, &eigenvalue);
  for (int i = 0; i < 3; ++i) yoke_array_free(arrays[i]);
  yoke_space_free(space);
  if (status != YOKE_OK) {
    fprintf(stderr, "%s\n", yoke_message());
    return EXIT_FAILURE;
  }
  const double exact = 0.25 / pow(sin(acos(-1) / (4 * SIDE + 2)), 2);
  printf("largest eigenvalue %.17g; exactly %.9g\n", eigenvalue, exact);
  return fabs(eigenvalue / exact - 1) < 1e-12 ? EXIT_SUCCESS : EXIT_FAILURE;
}

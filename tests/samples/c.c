// The sample of docs/c.md.

// sample: c
#include <stdio.h>
#include <yoke.h>

int main(void) {
  double x[2] = {3, 4}, norm = 0;
  yoke_space* space = NULL;
  if (yoke_space_select("cpu", &space) != YOKE_OK ||
      yoke_norm2(space, yoke_vector(x, YOKE_F64, 2, YOKE_HOST), &norm) != YOKE_OK) {
    fprintf(stderr, "%s\n", yoke_message());
  }
  printf("%g\n", norm);  // 5
  yoke_space_free(space);
  return 0;
}
// end sample

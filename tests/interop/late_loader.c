// Opens each module that it is given, with RTLD_LOCAL, and prints what its handler noted.

#include <dlfcn.h>
#include <stdio.h>

float cblas_sasum(int, const float*, int);

int main(int argc, char** argv) {
  cblas_sasum(0, NULL, 1);  // So the BLAS is loaded before any module.
  for (int i = 1; i < argc; ++i) {
    void* module = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
    if (module == NULL) return 1;
    int (*call_badly)(void) = NULL;
    *(void**)&call_badly = dlsym(module, "call_badly");
    printf("%d ", call_badly());
  }
  return 0;
}

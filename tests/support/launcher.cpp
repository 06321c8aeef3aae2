// Runs a command if YOKE_BACKEND can be had here, and otherwise tells ctest to skip it.

#include <unistd.h>

#include "skip.hpp"

int main(int, char** argv) {
  if (const int status = test::check_backend(); status != 0) return status;
  execvp(argv[1], argv + 1);
  std::perror(argv[1]);
  return 1;
}

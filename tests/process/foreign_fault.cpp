// A page fault that is none of sim's business must end as it would without sim: in the program's
// own handler if it is given an argument, and else in the system's.

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>

#include "yoke/yoke.hpp"

int main(int argc, char**) {
  std::signal(SIGSEGV, argc > 1 ? +[](int) { _exit(42); } : SIG_DFL);
  const yoke::ExecutionSpace exec = yoke::select_space();
  const yoke::Array<float> x(exec, {10});
  if (yoke::sum(exec, x) != 0) return 1;
  void* page = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return *static_cast<volatile char*>(page);
}

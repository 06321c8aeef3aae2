// Says where a functor ran when this file launched it, and when a HOST_ONLY file did.

#include <cstdio>

#include "mark.hpp"

int main() {
  const yoke::ExecutionSpace exec = yoke::select_space();
  yoke::Array<int> side(exec, {1}, "side", yoke::MemorySpace::pinned);
  const Mark mark{side.view()};
  const auto report = [&] {
    exec.fence();
    const char* names[] = {"nowhere", "CPU", "GPU"};
    std::printf("%s, ", names[std::exchange(mark.side(0), 0)]);
  };
  yoke::parallel_for(exec, "mark", mark.side.size(), mark);
  report();
  launch_from_host_only_file(yoke::select_space("cpu"), mark);
  report();
  try {
    launch_from_host_only_file(exec, mark);
    report();
  } catch (const yoke::Error& error) {
    std::puts(error.what());
  }
}

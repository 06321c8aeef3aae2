// A million launches and allocations must leave the memory of the process and of the GPU flat.

#include <unistd.h>

#include <cstdio>
#include <fstream>

#include "yoke/yoke.hpp"
#ifdef __CUDACC__
#include <cuda_runtime.h>
#endif

namespace {

using yoke::Index;

Index resident_bytes() {
  Index pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

/// sim's memory is the process's own.
Index gpu_bytes([[maybe_unused]] const yoke::ExecutionSpace& exec) {
  std::size_t free = 0;
  std::size_t total = 0;
#ifdef __CUDACC__
  if (exec.kind() == yoke::BackendKind::cuda && cudaMemGetInfo(&free, &total) != cudaSuccess) {
    throw yoke::Error("cudaMemGetInfo failed");
  }
#endif
  return static_cast<Index>(total - free);
}

/// It never waits, as a long simulation may not.
void churn(const yoke::ExecutionSpace& exec, yoke::View<Index, 0> count, Index rounds) {
  for (Index round = 0; round < rounds; ++round) {
    yoke::Array<Index> x(yoke::uninitialized, exec, {1 + round * 37 % 200},
                         "step " + std::to_string(round));
    const auto v = x.view();
    yoke::parallel_for(exec, x.label(), 1, YOKE_KERNEL((Index i) { v(i) = ++count(); }));
  }
  exec.fence();
}

}  // namespace

int main() try {
  constexpr Index warm_up = 50'000;
  constexpr Index rounds = 1'000'000;
  constexpr Index tolerated_bytes = 2 << 20;  // 2 bytes a round.
  const yoke::ExecutionSpace exec = yoke::select_space();
  yoke::Array<Index, 0> count(exec, {});
  churn(exec, count.view(), warm_up);
  const Index host = resident_bytes();
  const Index gpu = gpu_bytes(exec);
  churn(exec, count.view(), rounds);
  const Index host_growth = resident_bytes() - host;
  const Index gpu_growth = gpu_bytes(exec) - gpu;

  Index launches = 0;
  yoke::copy(exec, count, yoke::View<Index, 0>(&launches, {}));
  std::printf("%ld launches; the process grew by %ld bytes and the GPU by %ld\n", launches,
              host_growth, gpu_growth);
  return launches == warm_up + rounds && host_growth <= tolerated_bytes &&
                 gpu_growth <= tolerated_bytes
             ? 0
             : 1;
} catch (const yoke::Error& error) {
  std::puts(error.what());
  return 1;
}

// After a kernel traps, yoke must throw, let its arrays go without aborting, and keep the CPU.

#include <cuda_runtime.h>

#include <cstdio>
#include <string_view>
#include <vector>

#include "yoke/yoke.hpp"

namespace {

__global__ void trap_kernel() { __trap(); }

}  // namespace

int main() {
  const yoke::ExecutionSpace gpu = yoke::select_space();
  const yoke::Array<float> x(gpu, {1000});
  const yoke::Array<float> pinned(gpu, {1000}, "", yoke::MemorySpace::pinned);
  cudaLaunchKernel(trap_kernel, 1, 1, nullptr, 0, yoke::cuda_stream(gpu));
  try {
    yoke::sum(gpu, x);
  } catch (const yoke::Error& error) {
    std::puts(error.what());
    const std::vector<float> values{1, 2, 3};
    const bool explained =
        std::string_view(error.what()).find("broke the GPU") != std::string_view::npos;
    return explained && yoke::sum(yoke::select_space("cpu"), yoke::view(values)) == 6 ? 0 : 1;
  }
  return 1;
}

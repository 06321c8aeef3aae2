// What takes several GPUs, or an integrated one. The backend's own sources are linked here with
// stand-ins for CUDA's calls.

#include <array>
#include <set>

#include "contexts.hpp"
#include "device.hpp"
#include "support/support.hpp"

struct CUctx_st {  // NOLINT(readability-identifier-naming)
  int device;
};

namespace {

std::array<CUctx_st, 3> primaries{{{0}, {1}, {2}}};
std::set<int> started;
CUcontext current = nullptr;
constexpr std::size_t gibibyte = std::size_t{1} << 30;

}  // namespace

const yoke::detail::cuda::ContextCalls& yoke::detail::cuda::context_calls() {
  static constexpr ContextCalls calls{
      [](CUcontext* context) { return *context = current, CUDA_SUCCESS; },
      [](CUcontext context) { return current = context, CUDA_SUCCESS; },
      [](CUdevice* device) { return *device = current->device, CUDA_SUCCESS; },
      [](CUcontext* context, CUdevice device) {
        started.insert(device);
        return *context = &primaries.at(device), CUDA_SUCCESS;
      }};
  return calls;
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
cudaError_t cudaMallocManaged(void** data, std::size_t, unsigned) {
  return *data = &current, cudaSuccess;
}
cudaError_t cudaMalloc(void**, std::size_t) { return cudaErrorNotSupported; }
cudaError_t cudaHostAlloc(void**, std::size_t, unsigned) { return cudaErrorNotSupported; }
cudaError_t cudaFree(void*) { return cudaSuccess; }
cudaError_t cudaFreeHost(void*) { return cudaSuccess; }
cudaError_t cudaGetLastError() { return cudaSuccess; }

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = gibibyte;
  *total = 8 * gibibyte;
  return cudaSuccess;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

namespace test {
namespace {

namespace cuda = yoke::detail::cuda;

TEST_CASE("using one GPU starts no other, and leaves the thread's own current") {
  CUctx_st callers_own{1};
  for (CUcontext before : {CUcontext{}, &primaries[2], &callers_own}) {
    current = before;
    {
      const cuda::DeviceScope scope(1);
      CHECK(current == (before == &callers_own ? before : &primaries[1]));
    }
    CHECK(current == before);
  }
  CHECK(started == std::set{1});
}

TEST_CASE("an integrated GPU's unified memory is bound by its size, and not by its free count") {
  yoke::GpuInfo gpu{};
  gpu.device = 1;
  gpu.memory_bytes = 8 * gibibyte;
  CHECK(cuda::make_allocator(gpu, false, MemorySpace::unified)->allocate(5 * gibibyte) == nullptr);
  const auto integrated = cuda::make_allocator(gpu, true, MemorySpace::unified);
  CHECK(integrated->allocate(5 * gibibyte) != nullptr);
  CHECK(integrated->allocate(5 * gibibyte) == nullptr);
}

}  // namespace
}  // namespace test

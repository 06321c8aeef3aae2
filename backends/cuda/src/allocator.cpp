#include <atomic>

#include "device.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail::cuda {
namespace {

class CudaAllocator final : public Allocator {
 public:
  CudaAllocator(const GpuInfo& gpu, bool integrated, MemorySpace space)
      : ordinal_(gpu.device),
        gpu_bytes_(gpu.memory_bytes),
        integrated_(integrated),
        space_(space) {}

  void* allocate(std::size_t bytes) override {
    const DeviceScope scope(ordinal_);
    if (!may_ask_for(bytes)) return nullptr;
    void* data = nullptr;
    // Not cudaMallocAsync: GPU-aware MPI has failed on its memory.
    const cudaError_t status =
        space_ == MemorySpace::device ? cudaMalloc(&data, bytes)
        : space_ == MemorySpace::pinned
            ? cudaHostAlloc(&data, bytes, cudaHostAllocPortable | cudaHostAllocMapped)
            : cudaMallocManaged(&data, bytes);
    if (!worked(status) && status == cudaErrorMemoryAllocation) return nullptr;
    check(status, "allocation");
    held_bytes_ += bytes;
    return data;
  }

  void deallocate(void* data, std::size_t bytes) noexcept override {
    const DeviceScope scope(ordinal_);
    worked(space_ == MemorySpace::pinned ? cudaFreeHost(data) : cudaFree(data));
    held_bytes_ -= bytes;
  }

  std::string supply() override {
    if (space_ == MemorySpace::pinned) return host_pool().supply();
    const DeviceScope scope(ordinal_);
    return join("the GPU has ", bytes_text(free_bytes()), " free of ", bytes_text(gpu_bytes_),
                space_ == MemorySpace::unified ? ", and unified arrays must fit in it" : "");
  }

 private:
  static std::size_t free_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "allocation");
    return free;
  }

  bool may_ask_for(std::size_t bytes) const {
    if (space_ == MemorySpace::pinned) return held_bytes_ + bytes <= host_memory_bytes();
    if (space_ == MemorySpace::device) return bytes <= gpu_bytes_;
    // The driver would grant more unified memory than the GPU holds, which can hang it. Blocks
    // whose pages are now on the host do not lower the free count, hence the second test.
    // An integrated GPU moves no pages, and its free count leaves out Linux's page cache.
    return (integrated_ || bytes <= free_bytes()) && held_bytes_ + bytes <= gpu_bytes_;
  }

  int ordinal_;
  std::size_t gpu_bytes_;
  bool integrated_;
  MemorySpace space_;
  std::atomic<std::size_t> held_bytes_{0};
};

}  // namespace

std::unique_ptr<Allocator> make_allocator(const GpuInfo& gpu, bool integrated, MemorySpace space) {
  return std::make_unique<CudaAllocator>(gpu, integrated, space);
}

}  // namespace yoke::detail::cuda

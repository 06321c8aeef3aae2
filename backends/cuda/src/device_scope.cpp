// It works on contexts, because the runtime cannot tell a thread that chose GPU 0 from one that
// chose none, and cudaSetDevice(0) would make a context there, with its hundreds of MiB.

#include <array>
#include <atomic>

#include "contexts.hpp"
#include "yoke/cuda/queue.hpp"

namespace yoke::detail::cuda {
namespace {

/// Each is retained for the rest of the process.
constinit std::array<std::atomic<CUcontext>, most_devices> primary_contexts{};

}  // namespace

// A failure here shows in the call that follows.
DeviceScope::DeviceScope(int device) noexcept {
  const ContextCalls& calls = context_calls();
  if (calls.get_current == nullptr || calls.get_current(&outer_) != CUDA_SUCCESS) return;
  CUcontext primary = primary_contexts[device].load(std::memory_order_relaxed);
  if (outer_ != nullptr) {
    CUdevice current = -1;
    if (outer_ == primary || (calls.get_device(&current) == CUDA_SUCCESS && current == device))
      return;
  }
  if (primary == nullptr) {
    if (calls.retain_primary(&primary, device) != CUDA_SUCCESS) return;
    primary_contexts[device] = primary;
  }
  // A thread without a context is on GPU 0 already, and the runtime too would leave it bound.
  restores_ = calls.set_current(primary) == CUDA_SUCCESS && (outer_ != nullptr || device != 0);
}

DeviceScope::~DeviceScope() {
  if (restores_) context_calls().set_current(outer_);
}

}  // namespace yoke::detail::cuda

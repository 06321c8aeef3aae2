#include "yoke/core/execution_space.hpp"

#include <atomic>
#include <utility>

#include "yoke/core/pool.hpp"

namespace yoke {

const char* to_string(MemorySpace space) {
  switch (space) {
    case MemorySpace::host: return "host";
    case MemorySpace::pinned: return "pinned";
    case MemorySpace::unified: return "unified";
    case MemorySpace::device: return "device";
  }
  return "unknown";
}

const char* to_string(BackendKind kind) {
  switch (kind) {
    case BackendKind::serial: return "serial";
    case BackendKind::cpu: return "cpu";
    case BackendKind::cuda: return "cuda";
  }
  return "unknown";
}

detail::Backend::Backend(BackendKind kind, std::string name, const KernelTable& kernels)
    : kind_(kind), name_(std::move(name)), kernels_(&kernels) {
  static std::atomic<std::uint64_t> queues_made{0};
  id_ = ++queues_made;
}

ExecutionSpace::ExecutionSpace(std::shared_ptr<detail::Backend> backend, std::string note)
    : backend_(std::move(backend)), note_(std::make_shared<const std::string>(std::move(note))) {}

MemorySpace ExecutionSpace::memory_space() const {
  return backend_->pool(MemorySpace::device).location().space;
}

const std::string& ExecutionSpace::selection_note() const { return *note_; }

void ExecutionSpace::release_cached_memory() const {
  for (const MemorySpace space :
       {MemorySpace::host, MemorySpace::pinned, MemorySpace::unified, MemorySpace::device}) {
    backend_->pool(space).trim();
  }
}

}  // namespace yoke

#pragma once

#include <cstddef>
#include <cstdint>

#include "yoke/core/pool.hpp"

namespace yoke::detail {

/// The pools of a GPU, real or pretend. Other libraries allocate from the same memory and cannot
/// ask a pool for it, so each keeps only a share in its cache.
class GpuPools {
 public:
  /// `make_allocator(space)` gives each pool its source of memory.
  template <class MakeAllocator>
  GpuPools(std::int16_t device, std::size_t memory_bytes, const MakeAllocator& make_allocator)
      : device_(make_allocator(MemorySpace::device), {MemorySpace::device, device},
                memory_bytes / 4),
        pinned_(make_allocator(MemorySpace::pinned), {MemorySpace::pinned, device},
                host_memory_bytes() / 32),
        unified_(make_allocator(MemorySpace::unified), {MemorySpace::unified, device},
                 memory_bytes / 32) {}

  Pool& operator[](MemorySpace space) {
    switch (space) {
      case MemorySpace::device: return device_;
      case MemorySpace::pinned: return pinned_;
      case MemorySpace::unified: return unified_;
      default: return host_pool();
    }
  }

 private:
  Pool device_;
  Pool pinned_;
  Pool unified_;
};

}  // namespace yoke::detail

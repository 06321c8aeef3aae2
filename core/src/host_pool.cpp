#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "yoke/core/cgroup.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/pool.hpp"

namespace yoke::detail {
namespace {

constexpr std::size_t cache_line_bytes = 64;
constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

/// Arrays that start at the same place in their pages fight for the same sets of the caches, and a
/// load from one waits for a store to another. So blocks from this size up are staggered.
constexpr std::size_t least_staggered_bytes = std::size_t{64} << 10;
constexpr std::size_t page_bytes = 4096;

/// Sixteen steps pass every multiple of 256 in a page, and neighbours lie nearly half of it apart.
constexpr std::size_t stagger_bytes = 2 * page_bytes + std::size_t{7} * 256;
constexpr std::size_t staggers = 16;

/// The rest of the program allocates from the same memory, and cannot ask the pool for it.
constexpr std::size_t cached_fraction = 16;

struct HostMemory {
  std::size_t ram;
  std::size_t swap;
};

HostMemory host_memory() {
  struct sysinfo machine{};
  sysinfo(&machine);
  const std::size_t limit =
      once([]() -> std::size_t { return cgroup_memory_bytes().value_or(INT64_MAX); });
  return {std::min(machine.totalram * machine.mem_unit, limit),
          machine.totalswap * machine.mem_unit};
}

class HostAllocator final : public Allocator {
 public:
  void* allocate(std::size_t bytes) override {
    if (bytes < least_staggered_bytes) return std::aligned_alloc(cache_line_bytes, bytes);

    // Linux may grant more than exists, and then kills the process that touches it.
    if (bytes >= huge_page_bytes) {
      const auto [ram, swap] = host_memory();
      if (bytes > ram + swap) return nullptr;
    }
    const std::size_t page = page_for(bytes);
    const std::size_t offset = blocks_++ % staggers * stagger_bytes % page;
    void* start = nullptr;
    if (posix_memalign(&start, page, offset + bytes) != 0) return nullptr;
    if (page == huge_page_bytes) madvise(start, bytes, MADV_HUGEPAGE);
    return static_cast<std::byte*>(start) + offset;
  }

  void deallocate(void* data, std::size_t bytes) noexcept override {
    const std::size_t offset = bytes < least_staggered_bytes
                                   ? 0
                                   : reinterpret_cast<std::uintptr_t>(data) % page_for(bytes);
    std::free(static_cast<std::byte*>(data) - offset);
  }

  std::string supply() override {
    return "this process may use " + bytes_text(host_memory_bytes());
  }

  std::size_t most_cached(std::size_t peak_bytes) override {
    // More than this holds sizes that the program has moved on from.
    constexpr std::size_t always_allowed = std::size_t{64} << 20;
    std::size_t most = std::max(2 * peak_bytes, always_allowed);
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
      rlimit limit{};
      if (getrlimit(resource, &limit) == 0) most = std::min(most, limit.rlim_cur / cached_fraction);
    }
    return most;
  }

 private:
  static std::size_t page_for(std::size_t bytes) {
    return bytes < huge_page_bytes ? page_bytes : huge_page_bytes;
  }

  std::atomic<std::size_t> blocks_{0};
};

}  // namespace

std::size_t host_memory_bytes() { return host_memory().ram; }

Pool& host_pool() {
  return once([] {
    return Pool(std::make_unique<HostAllocator>(), {}, host_memory_bytes() / cached_fraction);
  });
}

}  // namespace yoke::detail

#include <sys/mman.h>
#include <sys/sysinfo.h>

#include <cstdlib>

#include "yoke/core/message.hpp"
#include "yoke/core/pool.hpp"

namespace yoke::detail {
namespace {

constexpr std::size_t cache_line_bytes = 64;
constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

struct HostMemory {
  std::size_t ram;
  std::size_t swap;
};

HostMemory host_memory() {
  struct sysinfo machine{};
  sysinfo(&machine);
  return {machine.totalram * machine.mem_unit, machine.totalswap * machine.mem_unit};
}

class HostAllocator final : public Allocator {
 public:
  void* allocate(std::size_t bytes) override {
    if (bytes < huge_page_bytes) return std::aligned_alloc(cache_line_bytes, bytes);

    // Linux may grant more than exists, and then kills the process that touches it.
    const auto [ram, swap] = host_memory();
    void* data = nullptr;
    if (bytes > ram + swap || posix_memalign(&data, huge_page_bytes, bytes) != 0) return nullptr;
    madvise(data, bytes, MADV_HUGEPAGE);
    return data;
  }

  void deallocate(void* data, std::size_t) noexcept override { std::free(data); }

  std::string supply() override { return "this machine has " + bytes_text(host_memory_bytes()); }
};

}  // namespace

std::size_t host_memory_bytes() { return host_memory().ram; }

Pool& host_pool() {
  // The rest of the program allocates from the same RAM and cannot ask the pool for it.
  constexpr std::size_t cached_fraction = 16;
  static Pool& pool =
      *new Pool(std::make_unique<HostAllocator>(), {}, host_memory_bytes() / cached_fraction);
  return pool;
}

}  // namespace yoke::detail

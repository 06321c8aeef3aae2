#include "memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <utility>
#include <vector>

#include "trap.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail::sim {
namespace {

struct Registry {
  std::map<const std::byte*, std::shared_ptr<Block>> by_start;  ///< Of the lower guard page.
  std::vector<std::shared_ptr<Block>> lent;
  int loan_depth = 0;
  std::uintptr_t next_address = 0x2000'0000'0000;
};

Registry& registry() {
  return once([] { return Registry(); });
}

std::size_t page_bytes() { return static_cast<std::size_t>(getpagesize()); }

std::size_t whole_pages(std::size_t bytes) {
  return (bytes + page_bytes() - 1) / page_bytes() * page_bytes();
}

std::byte* first_page(const Block& block) {
  return block.data + block.bytes - whole_pages(block.bytes);
}

/// A wish for where a mapping goes. A kernel's arguments are searched for addresses, and a 32-bit
/// number beside stale padding can look like one. So blocks lie where the low half of an address is
/// unlikely both as an int and as a float. No address is wished for twice.
void* wished_address(std::size_t bytes) {
  constexpr std::uintptr_t low_half = 0xffff'ffff;
  constexpr std::uintptr_t least = 0x5000'0000;
  constexpr std::uintptr_t most = 0x7f00'0000;
  std::uintptr_t& next = registry().next_address;
  if ((next & low_half) < least || (next & low_half) + bytes > most) {
    next = (next | low_half) + 1 + least;
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only a wish.
  return reinterpret_cast<void*>(std::exchange(next, next + bytes));
}

class SimAllocator final : public Allocator {
 public:
  SimAllocator(std::shared_ptr<Gpu> gpu, MemorySpace space)
      : gpu_(std::move(gpu)),
        space_(space),
        held_(space == MemorySpace::pinned ? gpu_->pinned_bytes : gpu_->held_bytes),
        capacity_(space == MemorySpace::pinned ? host_memory_bytes() : gpu_->options.memory_bytes) {
  }

  void* allocate(std::size_t bytes) override {
    const auto lock = lock_all();
    if (bytes > capacity_ - held_ || bytes > host_memory_bytes()) return nullptr;
    const std::size_t mapped = whole_pages(bytes) + 2 * page_bytes();
    void* pages = mmap(wished_address(mapped), mapped, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return nullptr;
    madvise(pages, mapped, MADV_HUGEPAGE);  // They are quicker to open and close.
    auto* const start = static_cast<std::byte*>(pages);
    std::byte* const data = start + mapped - page_bytes() - bytes;
    registry().by_start[start] =
        std::make_shared<Block>(data, bytes, Location{space_, gpu_->number});
    held_ += bytes;
    return data;
  }

  void deallocate(void* data, std::size_t bytes) noexcept override {
    const auto lock = lock_all();
    const std::shared_ptr<Block> block = block_at(data);
    std::byte* const start = first_page(*block) - page_bytes();
    munmap(start, whole_pages(bytes) + 2 * page_bytes());
    block->data = nullptr;
    registry().by_start.erase(start);
    held_ -= bytes;
  }

  std::string supply() override {
    if (space_ == MemorySpace::pinned) return host_pool().supply();
    const auto lock = lock_all();
    return join("the GPU has ", bytes_text(capacity_ - held_), " free of ", bytes_text(capacity_),
                space_ == MemorySpace::unified ? ", and unified arrays must fit in it" : "");
  }

 private:
  std::shared_ptr<Gpu> gpu_;
  MemorySpace space_;
  std::size_t& held_;
  std::size_t capacity_;
};

}  // namespace

void Block::protect() {
  const bool wanted = lent || (location.space != MemorySpace::device && owned && queued_uses == 0);
  if (data == nullptr || std::exchange(open, wanted) == wanted) return;
  if (mprotect(first_page(*this), whole_pages(bytes),
               wanted ? PROT_READ | PROT_WRITE : PROT_NONE) != 0) {
    stop(
        "the system refused to protect an array's pages. Use fewer arrays, or raise vm.max_map_count");
  }
}

std::shared_ptr<Block> block_at(const void* address) {
  const auto* const at = static_cast<const std::byte*>(address);
  const auto& blocks = registry().by_start;
  const auto above = blocks.upper_bound(at);
  if (above == blocks.begin()) return nullptr;
  const std::shared_ptr<Block>& block = std::prev(above)->second;
  return at < block->data + block->bytes + page_bytes() ? block : nullptr;
}

void lend(const std::shared_ptr<Block>& block) {
  if (std::exchange(block->lent, true)) return;
  block->protect();
  registry().lent.push_back(block);
}

Loans::Loans() { ++registry().loan_depth; }

Loans::~Loans() {
  if (--registry().loan_depth > 0) return;
  for (const auto& block : registry().lent) {
    block->lent = false;
    block->protect();
  }
  registry().lent.clear();
}

std::unique_ptr<Allocator> make_allocator(std::shared_ptr<Gpu> gpu, MemorySpace space) {
  return std::make_unique<SimAllocator>(std::move(gpu), space);
}

}  // namespace yoke::detail::sim

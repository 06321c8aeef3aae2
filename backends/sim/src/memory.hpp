#pragma once

// The pretend GPU's memory. Each block has pages of its own between two guard pages, and they are
// closed to whoever has no right to them just now. trap.cpp explains the faults that follow.
// Everything here but the allocator needs `lock_all`.

#include <memory>
#include <string>

#include "gpu.hpp"
#include "yoke/core/pool.hpp"

namespace yoke::detail::sim {

struct Block {
  Block(std::byte* first, std::size_t size, Location place)
      : data(first), bytes(size), location(place) {}

  std::byte* data;  ///< Null once the pages are gone. The block ends where they do.
  std::size_t bytes;
  Location location;
  std::string label;     ///< Its latest array's.
  bool owned = false;    ///< Whether that array is alive.
  int queued_frees = 0;  ///< The queues that have yet to reach its free.
  int queued_uses = 0;
  std::string last_user;
  bool lent = false;  ///< To the work that is running.
  bool open = false;

  bool holds(const std::byte* address) const { return address >= data && address < data + bytes; }

  /// Whether work that runs now on this GPU may use it.
  bool serves(const Gpu& gpu) const {
    return data != nullptr && (owned || queued_frees > 0) &&
           (location.space != MemorySpace::device || location.device == gpu.number);
  }

  /// Opens or closes the pages, after a change above.
  void protect();
};

/// The block whose pages or guard pages hold an address, or null.
std::shared_ptr<Block> block_at(const void* address);

/// Opens a block until the outermost `Loans` ends.
void lend(const std::shared_ptr<Block>& block);

/// The scope in which work runs.
class Loans {
 public:
  Loans();
  Loans(const Loans&) = delete;
  Loans& operator=(const Loans&) = delete;
  ~Loans();
};

std::unique_ptr<Allocator> make_allocator(std::shared_ptr<Gpu> gpu, MemorySpace space);

/// An address far from all memory, where any access faults.
inline constexpr std::uintptr_t void_address = 0x1f00'0000'0000;

}  // namespace yoke::detail::sim

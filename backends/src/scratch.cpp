#include "yoke/backends/scratch.hpp"

#include <array>
#include <bit>
#include <cstdlib>
#include <utility>

#include "yoke/core/message.hpp"

namespace yoke::detail {
namespace {

/// Blocks up to this size are rounded up to a power of two, and kept in a list for each.
constexpr int most_kept_bits = 20;
constexpr std::size_t most_kept_bytes = std::size_t{2} << most_kept_bits;

struct FreeBlock {
  FreeBlock* next;
};

/// It has no destructor, so it still serves one that runs after `ThreadExit`'s.
struct FreeLists {
  std::array<FreeBlock*, most_kept_bits + 1> lists;
  std::size_t room;  ///< In bytes.
};

thread_local constinit FreeLists free_lists{{}, most_kept_bytes};

/// Empties the free lists when its thread ends.
struct ThreadExit {
  ~ThreadExit() {
    for (FreeBlock*& list : free_lists.lists) {
      while (list != nullptr) std::free(std::exchange(list, list->next));
    }
    free_lists.room = 0;
  }
};

int size_bits(std::size_t bytes) {
  return static_cast<int>(std::bit_width((bytes - 1) | (scratch_line - 1)));
}

}  // namespace

void* take_scratch(std::size_t bytes) {
  const int bits = size_bits(bytes);
  if (bits <= most_kept_bits) {
    bytes = std::size_t{1} << bits;
    if (FreeBlock*& list = free_lists.lists[bits]; list != nullptr) {
      free_lists.room += bytes;
      return std::exchange(list, list->next);
    }
    thread_local const ThreadExit thread_exit;
  }
  void* data = nullptr;
  if (posix_memalign(&data, scratch_line, bytes) != 0) {
    fail<OutOfMemory>("out of memory for a thread's scratch of ", bytes_text(bytes));
  }
  return data;
}

void give_scratch(void* data, std::size_t bytes) noexcept {
  const int bits = size_bits(bytes);
  if (bits > most_kept_bits || std::size_t{1} << bits > free_lists.room) return std::free(data);
  free_lists.room -= std::size_t{1} << bits;
  free_lists.lists[bits] = new (data) FreeBlock{free_lists.lists[bits]};
}

}  // namespace yoke::detail

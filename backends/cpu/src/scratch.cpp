#include "yoke/cpu/scratch.hpp"

#include <alloca.h>

#include <cstdlib>
#include <memory>

#include "yoke/core/message.hpp"

namespace yoke::detail::cpu {

void with_scratch(std::size_t bytes, FunctionRef<void(std::byte*)> work) {
  constexpr std::size_t most_on_stack = std::size_t{256} << 10;
  constexpr std::size_t alignment = 64;
  std::size_t room = bytes + alignment;
  const std::unique_ptr<void, void (*)(void*)> on_heap(
      bytes > most_on_stack ? std::malloc(room) : nullptr, std::free);
  void* memory = bytes > most_on_stack ? on_heap.get() : alloca(room);
  if (memory == nullptr) {
    fail<OutOfMemory>("out of memory for a thread's scratch of ", bytes_text(bytes));
  }
  work(static_cast<std::byte*>(std::align(alignment, bytes, memory, room)));
}

}  // namespace yoke::detail::cpu

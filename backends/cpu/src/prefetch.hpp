#pragma once

#include <cstdint>

#include "yoke/core/config.hpp"

namespace yoke::detail::cpu {

enum class Cache : std::uint8_t { l1 = 3, l2 = 2 };

/// Asks for the line `bytes` beyond `at`, which need not exist.
template <Cache Level = Cache::l1>
[[gnu::always_inline]] inline void prefetch(const void* at, Index bytes = 0) {
  const auto address = reinterpret_cast<std::uintptr_t>(at) + static_cast<std::uintptr_t>(bytes);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave its array.
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, static_cast<int>(Level));
}

/// The same for a line that is about to be written, which other caches then give up at once.
[[gnu::always_inline]] inline void prefetch_to_write(const void* at, Index bytes) {
#ifdef __x86_64__
  // The built-in needs a target that Highway's lack. A CPU without the instruction ignores it.
  asm("prefetchw (%0, %1)" : : "r"(at), "r"(bytes));
#else
  prefetch(at, bytes);
#endif
}

}  // namespace yoke::detail::cpu

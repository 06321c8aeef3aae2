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

}  // namespace yoke::detail::cpu

#pragma once

#include "yoke/core/config.hpp"

namespace yoke::detail::cpu {

/// Which caches hold the data of a pass, if the same threads used them last.
struct Residency {
  bool beyond_own_cache = false;
  bool beyond_all_caches = false;  ///< An output is then gone before it is read again.
  bool prefetches = false;         ///< Whether to prefetch them in software.

  /// Whether to read several far parts of an operand in turn. Intel's hardware prefetcher runs only
  /// a little ahead of a stream, so one or two streams leave memory idle.
  bool interleaves() const { return beyond_all_caches && prefetches; }
};

/// Whether a pass is so short that there is nothing to decide, on any CPU.
inline bool is_short(Index bytes) { return bytes <= Index{128} << 10; }

/// For a pass that touches `bytes`.
Residency residency_of(Index bytes, int threads);

}  // namespace yoke::detail::cpu

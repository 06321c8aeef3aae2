#include "residency.hpp"

#include "hardware.hpp"
#include "instruction_sets.hpp"
#include "yoke/core/fork.hpp"

namespace yoke::detail::cpu {

Residency residency_of(Index bytes, int threads) {
  const CacheSizes caches = assumed_caches();
  if (bytes <= threads * caches.l2) return {};
  // Data never get all of the last cache. A server's is shared with more cores than these, and
  // often with other tenants.
  constexpr Index l3_at_least = Index{32} << 20;
  constexpr Index l3_per_thread = Index{4} << 20;
  const Index l3 = smaller(caches.l3 / 4 * 3, l3_at_least + threads * l3_per_thread);
  const bool prefetches = once([] { return gains_from_prefetching_streams(); });
  return {true, bytes > threads * caches.l2 + l3, prefetches};
}

}  // namespace yoke::detail::cpu

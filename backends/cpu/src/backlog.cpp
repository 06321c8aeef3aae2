#include "yoke/cpu/backlog.hpp"

#include <atomic>

#include "race_hints.hpp"
#include "spin.hpp"

namespace yoke::detail::cpu {

#ifdef __x86_64__
[[gnu::target("prfchw")]]  // A CPU that lacks the prefetch for writing ignores it.
#endif
void add_to_zone(ZoneLock& lock, const DeferredTerm* terms, int count) {
  // Lines that other threads hold then come together, and before the lock is taken.
  __builtin_prefetch(&lock, 1);
  for (int i = 0; i < count; ++i) __builtin_prefetch(terms[i].cell, 1);
  const std::atomic_ref taken(lock.taken);
  while (taken.exchange(1, std::memory_order_acquire) != 0) {
    spin_until([&] { return taken.load(std::memory_order_relaxed) == 0; });
  }
  hint_acquire(&lock);
  for (int i = 0; i < count; ++i) terms[i].cell->add(FixedSum::of(terms[i].term));
  hint_release(&lock);
  taken.store(0, std::memory_order_release);
}

}  // namespace yoke::detail::cpu

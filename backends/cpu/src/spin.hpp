#pragma once

#include <hwy/cache_control.h>

#include <thread>

namespace yoke::detail::cpu {

/// Waits for another member of the team, which is at work on what `ready` tests.
template <class Ready>
void spin_until(const Ready& ready) {
  // A longer wait suggests that the other thread has no core, and needs this one.
  constexpr int spins_before_yielding = 512;
  for (int spins = 0; !ready();) {
    if (spins < spins_before_yielding) {
      ++spins;
      hwy::Pause();
    } else {
      std::this_thread::yield();
    }
  }
}

}  // namespace yoke::detail::cpu

#include "yoke/cpu/relay.hpp"

#include <atomic>
#include <thread>

namespace yoke::detail::cpu {
namespace {

constexpr Index abandoned = -1;

}  // namespace

Index Relay::take() { return std::atomic_ref(next_).fetch_add(1, std::memory_order_relaxed); }

bool Relay::wait_for_turn(Index task) {
  // A longer wait means that the other thread has no core, and needs this one.
  constexpr int spins_before_yielding = 4096;
  for (int spins = 0;;) {
    const Index turn = std::atomic_ref(turn_).load(std::memory_order_acquire);
    if (turn == task || turn == abandoned) return turn == task;
    if (spins < spins_before_yielding) {
      ++spins;
    } else {
      std::this_thread::yield();
    }
  }
}

void Relay::end_turn(Index task) {
  std::atomic_ref(turn_).compare_exchange_strong(task, task + 1, std::memory_order_release);
}

void Relay::abandon() { std::atomic_ref(turn_).store(abandoned); }

}  // namespace yoke::detail::cpu

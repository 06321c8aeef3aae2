#pragma once

// The child of `fork` has one thread. A lock that another thread held would stay locked for ever,
// so the library's shared state uses these in place of plain mutexes and of local statics.

#include <atomic>
#include <memory>
#include <mutex>

namespace yoke::detail {

/// Between these two, a `fork` on another thread waits. They nest.
void hold_forks();
void release_forks();

/// A mutex that is never locked in a new child.
template <class Mutex = std::mutex>
class ForkSafe {
 public:
  void lock() {
    hold_forks();
    mutex_.lock();
  }

  void unlock() {
    mutex_.unlock();
    release_forks();
  }

 private:
  Mutex mutex_;
};

/// What a lambda returned the first time. It is never destroyed, so it serves a global's destructor
/// too. Threads that come at once may each call the lambda, and all get the same result.
template <class Make>
auto& once(Make make) {
  using T = decltype(make());
  static constinit std::atomic<T*> kept{nullptr};
  T* value = kept.load(std::memory_order_acquire);
  if (value != nullptr) return *value;
  // NOLINTNEXTLINE(modernize-make-unique): it would have to move the value.
  std::unique_ptr<T> mine(new T(make()));
  return kept.compare_exchange_strong(value, mine.get()) ? *mine.release() : *value;
}

}  // namespace yoke::detail

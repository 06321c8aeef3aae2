#pragma once

// ThreadSanitizer sees neither OpenMP's synchronisation nor the atomics of a library built without
// it. These tell it, where the program has it, so that it reports only true races.

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the sanitizer's names.
extern "C" [[gnu::weak]] void __tsan_acquire(void* address);
extern "C" [[gnu::weak]] void __tsan_release(void* address);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace yoke::detail::cpu {

/// What this thread has done happens before what follows a later `hint_acquire` of the address.
inline void hint_release(void* address) {
  if (__tsan_release != nullptr) __tsan_release(address);
}

inline void hint_acquire(void* address) {
  if (__tsan_acquire != nullptr) __tsan_acquire(address);
}

}  // namespace yoke::detail::cpu

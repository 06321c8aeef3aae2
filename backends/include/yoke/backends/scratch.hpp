#pragma once

// Memory for the length of a scope. A caller's thread, or OpenMP's, may have very little stack, so
// all but small blocks come from the heap. Each thread keeps a few for its next calls.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>

namespace yoke::detail {

inline constexpr std::size_t scratch_line = 64;

/// The most that one object of a kernel's should take of the stack.
inline constexpr std::size_t most_stack_bytes = 4096;

/// Throws if there is no memory.
[[gnu::malloc, gnu::returns_nonnull, gnu::assume_aligned(scratch_line)]] void* take_scratch(
    std::size_t bytes);
void give_scratch(void* data, std::size_t bytes) noexcept;

/// Room for `count` uninitialised elements, which starts a cache line.
template <class T>
class Scratch {
 public:
  explicit Scratch(std::size_t count)
      : bytes_(count * sizeof(T) + slack), block_(count == 0 ? nullptr : take_scratch(bytes_)) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (block_ != nullptr) give_scratch(block_, bytes_);
  }

  T* data() const {
    if constexpr (slack == 0) return static_cast<T*>(block_);
    return reinterpret_cast<T*>(static_cast<std::byte*>(block_) +
                                -reinterpret_cast<std::uintptr_t>(block_) % alignof(T));
  }

 private:
  static constexpr std::size_t slack = alignof(T) > scratch_line ? alignof(T) : 0;

  std::size_t bytes_;
  void* block_;
};

/// The same, on the stack if that takes at most `most_stack_bytes`.
template <class T>
class NearScratch {
 public:
  explicit NearScratch(std::size_t count) : far_(count * sizeof(T) > sizeof(near_) ? count : 0) {}

  T* data() { return far_.data() != nullptr ? far_.data() : reinterpret_cast<T*>(near_); }

 private:
  alignas(scratch_line) alignas(T) std::byte near_[most_stack_bytes];
  Scratch<T> far_;
};

/// Up to `Most` copies of a value of any type. Up to 8 KiB go on the stack, where the compiler
/// knows that no other pointer reaches them, and so needs no checks to vectorise.
template <class T, int Most, bool Small = Most * sizeof(T) <= 8192 && std::is_trivial_v<T>>
class Copies {
 public:
  Copies(const T& value, int count) {
    for (int i = 0; i < count; ++i) values_[i] = value;
  }

  T* data() { return values_; }

 private:
  alignas(scratch_line) alignas(T) T values_[Most];
};

template <class T, int Most>
class Copies<T, Most, false> : public Scratch<T> {
 public:
  Copies(const T& value, int count) : Scratch<T>(count), count_(count) {
    std::uninitialized_fill_n(this->data(), count, value);
  }
  Copies(const Copies&) = delete;
  Copies& operator=(const Copies&) = delete;
  ~Copies() { std::destroy_n(this->data(), count_); }

 private:
  int count_;
};

/// A local variable whose size depends on a user's type.
template <class T, bool Small = sizeof(T) <= most_stack_bytes>
class Local {
 public:
  template <class Argument>
  explicit Local(const Argument& argument) : value_(argument) {}

  T* operator->() { return __builtin_addressof(value_); }

 private:
  T value_;
};

template <class T>
class Local<T, false> {
 public:
  template <class Argument>
  explicit Local(const Argument& argument) : room_(1) {
    ::new (static_cast<void*>(room_.data())) T(argument);
  }
  Local(const Local&) = delete;
  Local& operator=(const Local&) = delete;
  ~Local() { room_.data()->~T(); }

  T* operator->() { return room_.data(); }

 private:
  Scratch<T> room_;
};

}  // namespace yoke::detail

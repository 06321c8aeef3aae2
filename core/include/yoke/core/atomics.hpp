#pragma once

// Atomic updates of an element, for kernels. Each returns the value that it found. They are
// relaxed: only `atomic_fence` orders other accesses. The updates of a launch arrive in any order.

#include <type_traits>

#include "yoke/core/reducers.hpp"

namespace yoke {

/// float, double, or an integer of 4 or 8 bytes.
template <class T>
concept AtomicElement =
    !std::is_const_v<T> && (Real<T> || std::is_integral_v<T>) && (sizeof(T) == 4 || sizeof(T) == 8);

namespace detail {

/// The type in which a GPU's atomics take a T's bits.
template <class T>
using AtomicWord = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

}  // namespace detail

// Argument-dependent lookup does not find what is in here, so a program's own functions of these
// names keep working.
namespace atomics {

/// Reads an element that other points may be changing.
template <AtomicElement T>
YOKE_FUNCTION T atomic_load(const T& target) {
#ifdef YOKE_DETAIL_GPU_PASS
  return *static_cast<const volatile T*>(&target);
#else
  T value;
  __atomic_load(&target, &value, __ATOMIC_RELAXED);
  return value;
#endif
}

/// Writes an element that other points may be reading.
template <AtomicElement T>
YOKE_FUNCTION void atomic_store(T& target, std::type_identity_t<T> value) {
#ifdef YOKE_DETAIL_GPU_PASS
  *static_cast<volatile T*>(&target) = value;
#else
  __atomic_store(&target, &value, __ATOMIC_RELAXED);
#endif
}

/// Keeps this point's accesses before it apart from those after it. A point that writes data, calls
/// this and then sets a flag shows the data to one that finds the flag set and then calls this.
YOKE_FUNCTION inline void atomic_fence() {
#ifdef YOKE_DETAIL_GPU_PASS
  detail::gpu::fence();
#elif defined(__SANITIZE_THREAD__)  // It knows no fence, but sees the order of updates to one word.
  static int word = 0;
  __atomic_fetch_add(&word, 0, __ATOMIC_SEQ_CST);
#else
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

}  // namespace atomics

using namespace atomics;

/// Stores `value`.
template <AtomicElement T>
YOKE_FUNCTION T atomic_exchange(T& target, std::type_identity_t<T> value) {
#ifdef YOKE_DETAIL_GPU_PASS
  using Word = detail::AtomicWord<T>;
  return detail::same_bytes<T>(
      detail::gpu::exchange(reinterpret_cast<Word*>(&target), detail::same_bytes<Word>(value)));
#else
  T found;
  __atomic_exchange(&target, &value, &found, __ATOMIC_RELAXED);
  return found;
#endif
}

/// Stores `desired` if the target has the bits of `expected`.
template <AtomicElement T>
YOKE_FUNCTION T atomic_compare_exchange(T& target, std::type_identity_t<T> expected,
                                        std::type_identity_t<T> desired) {
#ifdef YOKE_DETAIL_GPU_PASS
  using Word = detail::AtomicWord<T>;
  return detail::same_bytes<T>(detail::gpu::compare_exchange(reinterpret_cast<Word*>(&target),
                                                             detail::same_bytes<Word>(expected),
                                                             detail::same_bytes<Word>(desired)));
#else
  __atomic_compare_exchange(&target, &expected, &desired, false, __ATOMIC_RELAXED,
                            __ATOMIC_RELAXED);
  return expected;
#endif
}

namespace detail {

template <class Reducer, class T>
YOKE_FUNCTION T atomic_combine(T& target, T value) {
  const auto bits = [](T x) { return detail::same_bytes<AtomicWord<T>>(x); };
  for (T seen = atomics::atomic_load(target);;) {
    const T wanted = Reducer::combine(seen, value);
    if (bits(wanted) == bits(seen)) return seen;
    const T found = yoke::atomic_compare_exchange(target, seen, wanted);
    if (bits(found) == bits(seen)) return seen;
    seen = found;
  }
}

template <bool Greatest, class T>
YOKE_FUNCTION T atomic_extreme(T& target, T value) {
#ifdef YOKE_DETAIL_GPU_PASS
  if constexpr (std::is_integral_v<T>) {
    using Word =
        std::conditional_t<std::is_signed_v<T>, std::make_signed_t<AtomicWord<T>>, AtomicWord<T>>;
    auto* word = reinterpret_cast<Word*>(&target);
    return static_cast<T>(gpu::fetch_extreme<Greatest>(word, static_cast<Word>(value)));
  } else
#endif
    return detail::atomic_combine<Extreme<T, Greatest>>(target, value);
}

}  // namespace detail

/// Adds `value`. A floating-point sum depends on the order, so its bits may differ between runs.
template <AtomicElement T>
YOKE_FUNCTION T atomic_add(T& target, std::type_identity_t<T> value) {
#ifdef YOKE_DETAIL_GPU_PASS
  // The GPU's own float addition takes subnormals for 0. Beside a larger value than this one is
  // lost in the rounding anyway, and none can result.
  if constexpr (std::is_same_v<T, float>) {
    if (detail::magnitude(value) < 0x1p-100F) return detail::atomic_combine<Sum<T>>(target, value);
  }
  using Word = std::conditional_t<Real<T>, T, detail::AtomicWord<T>>;
  return static_cast<T>(
      detail::gpu::fetch_add(reinterpret_cast<Word*>(&target), static_cast<Word>(value)));
#else
  if constexpr (Real<T>) {
    return detail::atomic_combine<Sum<T>>(target, value);
  } else {
    return __atomic_fetch_add(&target, value, __ATOMIC_RELAXED);
  }
#endif
}

/// Keeps the lesser, as `Min` does.
template <AtomicElement T>
YOKE_FUNCTION T atomic_min(T& target, std::type_identity_t<T> value) {
  return detail::atomic_extreme<false>(target, value);
}

/// Keeps the greater, as `Max` does.
template <AtomicElement T>
YOKE_FUNCTION T atomic_max(T& target, std::type_identity_t<T> value) {
  return detail::atomic_extreme<true>(target, value);
}

namespace atomics {

/// Subtracts `value`, as `atomic_add` adds.
template <AtomicElement T>
YOKE_FUNCTION T atomic_sub(T& target, std::type_identity_t<T> value) {
  using Negated = std::conditional_t<Real<T>, T, detail::AtomicWord<T>>;  // It cannot overflow.
  return yoke::atomic_add(target, static_cast<T>(-static_cast<Negated>(value)));
}

/// Clears the bits that `value` lacks.
template <AtomicElement T>
  requires std::is_integral_v<T>
YOKE_FUNCTION T atomic_and(T& target, std::type_identity_t<T> value) {
#ifdef YOKE_DETAIL_GPU_PASS
  using Word = detail::AtomicWord<T>;
  return static_cast<T>(
      detail::gpu::fetch_and(reinterpret_cast<Word*>(&target), static_cast<Word>(value)));
#else
  return __atomic_fetch_and(&target, value, __ATOMIC_RELAXED);
#endif
}

/// Sets the bits that `value` has.
template <AtomicElement T>
  requires std::is_integral_v<T>
YOKE_FUNCTION T atomic_or(T& target, std::type_identity_t<T> value) {
#ifdef YOKE_DETAIL_GPU_PASS
  using Word = detail::AtomicWord<T>;
  return static_cast<T>(
      detail::gpu::fetch_or(reinterpret_cast<Word*>(&target), static_cast<Word>(value)));
#else
  return __atomic_fetch_or(&target, value, __ATOMIC_RELAXED);
#endif
}

/// Flips the bits that `value` has.
template <AtomicElement T>
  requires std::is_integral_v<T>
YOKE_FUNCTION T atomic_xor(T& target, std::type_identity_t<T> value) {
#ifdef YOKE_DETAIL_GPU_PASS
  using Word = detail::AtomicWord<T>;
  return static_cast<T>(
      detail::gpu::fetch_xor(reinterpret_cast<Word*>(&target), static_cast<Word>(value)));
#else
  return __atomic_fetch_xor(&target, value, __ATOMIC_RELAXED);
#endif
}

}  // namespace atomics

}  // namespace yoke

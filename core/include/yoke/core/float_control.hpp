#pragma once

// The processor's floating-point mode and flags, which are far quicker to read from its registers
// than through <cfenv>. The "memory" clobbers keep a kernel's loads and stores between two calls.

#include <cstdint>

namespace yoke::detail {

#if defined(__x86_64__)

/// MXCSR.
inline std::uint64_t float_state() {
  std::uint32_t bits;
  asm volatile("stmxcsr %0" : "=m"(bits) : : "memory");
  return bits;
}

inline void set_float_state(std::uint64_t state) {
  const auto bits = static_cast<std::uint32_t>(state);
  asm volatile("ldmxcsr %0" : : "m"(bits) : "memory");
}

inline constexpr std::uint64_t default_float_state = 0x1f80;
inline constexpr std::uint64_t float_mode_bits = 0xffc0;

/// Whether the state is all that differs from the default. The x87 unit has a mode of its own.
inline bool float_state_suffices() {
  std::uint16_t control;
  asm volatile("fnstcw %0" : "=m"(control));
  return control == 0x37f;
}

/// Whether a write costs less than the read that could save it. Zen reads in 5 ns and writes in 1.
inline bool writes_float_state_quickly() { return __builtin_cpu_is("amd") != 0; }

#elif defined(__aarch64__)

/// FPCR, with FPSR in the upper half.
inline std::uint64_t float_state() {
  std::uint64_t mode = 0;
  std::uint64_t flags = 0;
  asm volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(mode), "=r"(flags) : : "memory");
  return mode | flags << 32;
}

inline constexpr std::uint64_t default_float_state = 0;
inline constexpr std::uint64_t float_mode_bits = 0xffff'ffff;

inline void set_float_state(std::uint64_t state) {
  asm volatile("msr fpcr, %0\n\tmsr fpsr, %1"
               :
               : "r"(state & float_mode_bits), "r"(state >> 32)
               : "memory");
}

inline bool float_state_suffices() { return true; }
inline bool writes_float_state_quickly() { return false; }

#else

// With no register to read, the mode is never known to be the default.
inline std::uint64_t float_state() { return 1; }
inline void set_float_state(std::uint64_t) {}
inline constexpr std::uint64_t default_float_state = 0;
inline constexpr std::uint64_t float_mode_bits = 1;
inline bool float_state_suffices() { return false; }
inline bool writes_float_state_quickly() { return false; }

#endif

/// Gives the thread its floating-point state back at the end of a scope. Padded SIMD lanes and
/// speculated operations raise flags that are no news to the caller. Do not make one const: g++
/// would keep it in memory.
class KeptFloatState {
 public:
  KeptFloatState() = default;
  KeptFloatState(const KeptFloatState&) = delete;
  KeptFloatState& operator=(const KeptFloatState&) = delete;
  ~KeptFloatState() {
    if (__builtin_expect(writes_float_state_quickly() || float_state() != state_, false)) restore();
  }

  bool has_default_mode() const { return (state_ & float_mode_bits) == default_float_state; }
  void restore() const { set_float_state(state_); }

 private:
  std::uint64_t state_ = float_state();
};

}  // namespace yoke::detail

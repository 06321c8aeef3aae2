#pragma once

// The processor's floating-point control register, which is far quicker to read than the whole
// environment of <cfenv>.

#include <cstdint>

namespace yoke::detail {

#if defined(__x86_64__)

inline std::uint64_t float_control() { return __builtin_ia32_stmxcsr(); }
inline void set_float_control(std::uint64_t bits) {
  __builtin_ia32_ldmxcsr(static_cast<unsigned>(bits));
}
inline constexpr std::uint64_t default_float_control = 0x1f80;

/// The low bits of MXCSR are flags.
inline bool is_default_float_control(std::uint64_t bits) {
  return (bits & 0xffc0) == default_float_control;
}

#elif defined(__aarch64__)

inline std::uint64_t float_control() {
  std::uint64_t bits = 0;
  asm volatile("mrs %0, fpcr" : "=r"(bits));
  return bits;
}

inline void set_float_control(std::uint64_t bits) {
  asm volatile("msr fpcr, %0" : : "r"(bits) : "memory");
}
inline constexpr std::uint64_t default_float_control = 0;
inline bool is_default_float_control(std::uint64_t bits) { return bits == default_float_control; }

#else

// With no register to read, the mode is never known to be the default.
inline std::uint64_t float_control() { return 0; }
inline bool is_default_float_control(std::uint64_t) { return false; }

#endif

inline bool in_default_float_mode() { return is_default_float_control(float_control()); }

}  // namespace yoke::detail

#pragma once

#include <cfenv>

#include "yoke/core/float_control.hpp"

namespace test {

/// Gives the thread its floating-point environment back at the end of a scope.
class FloatScope {
 public:
  FloatScope() { std::fegetenv(&saved_); }
  FloatScope(const FloatScope&) = delete;
  FloatScope& operator=(const FloatScope&) = delete;
  ~FloatScope() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

/// As a program that was linked with -ffast-math does.
inline void flush_subnormals() {
#ifdef __aarch64__
  constexpr std::uint64_t bits = 1 << 24;
#else
  constexpr std::uint64_t bits = 0x8040;
#endif
  yoke::detail::set_float_state(yoke::detail::float_state() | bits);
}

/// Keeps the compiler from working with a value before the mode is set.
template <class T>
T unknown(T value) {
  const volatile T hidden = value;
  return hidden;
}

}  // namespace test

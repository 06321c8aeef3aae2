#pragma once

#include <cstdint>
#include <type_traits>

#include "yoke/core/config.hpp"
#include "yoke/core/float_control.hpp"
#include "yoke/core/function_ref.hpp"

namespace yoke::detail {

/// While it lives, the thread rounds to nearest, keeps subnormals and traps nothing, as a GPU does.
/// Afterwards the mode and the flags are the caller's again.
class DefaultFloatMode {
 public:
  DefaultFloatMode();
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode();

  /// Calls `work`, which must not throw, in the mode in which the program called yoke. A thread
  /// that is started there inherits it.
  static void as_caller(FunctionRef<void()> work);

 private:
  void enter() const;
  void leave() const;

  KeptFloatState kept_;
  bool whole_;                     // Whether it takes <cfenv> to change the mode.
  unsigned char environment_[32];  // Set if so.
  const DefaultFloatMode* outer_;  // Set if it changed the mode.
};

template <Real T, class Number>
T convert_in_default_mode(Number value);

/// The T that is nearest to a number, whatever mode the thread is in.
template <Real T, class Number>
T nearest(Number value) {
  if constexpr (std::is_same_v<Number, T>) {
    return value;
  } else if constexpr (std::is_floating_point_v<Number>) {
    return convert_in_default_mode<T>(value);
  } else if constexpr (sizeof(Number) > sizeof(Index)) {
    return convert_in_default_mode<T>(static_cast<long double>(value));
  } else {
    constexpr std::uint64_t exact = 1 << 24;  // So far, even floats hold every integer.
    const std::conditional_t<std::is_signed_v<Number>, Index, std::uint64_t> wide = +value;
    if (static_cast<std::uint64_t>(wide) <= exact) return static_cast<T>(static_cast<int>(wide));
    return convert_in_default_mode<T>(wide);
  }
}

}  // namespace yoke::detail

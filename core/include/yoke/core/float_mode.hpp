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

// A scalar is often a double where the operands are floats, or the reverse. These convert normal
// numbers by integer arithmetic, which has no mode and no flags, and folds for a constant.

/// Between the two types' fractions, and their exponents' biases in a double's place.
inline constexpr int extra_fraction_bits = 29;
inline constexpr std::uint64_t extra_bias = std::uint64_t{1023 - 127} << 52;

inline float converted(double value) {
  const auto bits = same_bytes<std::uint64_t>(value);
  const auto sign = static_cast<std::uint32_t>(bits >> 63) << 31;
  const std::uint64_t size = bits << 1 >> 1;
  if (size == 0) return same_bytes<float>(sign);
  const std::uint64_t rebased = size - extra_bias;
  if (seldom((rebased >> 52) - 1 >= 254)) return convert_in_default_mode<float>(value);
  // Ties go to even. A carry raises the exponent, at most to infinity's.
  const std::uint64_t below_half = (std::uint64_t{1} << (extra_fraction_bits - 1)) - 1;
  const std::uint64_t rounded = rebased + below_half + (rebased >> extra_fraction_bits & 1);
  return same_bytes<float>(sign | static_cast<std::uint32_t>(rounded >> extra_fraction_bits));
}

inline double converted(float value) {
  const std::uint64_t bits = same_bytes<std::uint32_t>(value);
  const std::uint64_t sign = bits >> 31 << 63;
  const std::uint64_t size = bits & 0x7fff'ffff;
  if (size == 0) return same_bytes<double>(sign);
  if (seldom((size >> 23) - 1 >= 254)) return convert_in_default_mode<double>(value);
  return same_bytes<double>(sign | ((size << extra_fraction_bits) + extra_bias));
}

/// The T that is nearest to a number, whatever mode the thread is in.
template <Real T, class Number>
T nearest(Number value) {
  if constexpr (std::is_same_v<Number, T>) {
    return value;
  } else if constexpr (Real<Number>) {
    return converted(value);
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

#pragma once

// Float16 and BFloat16, for `gemm`. They are storage: arithmetic goes through float.

#include <cstdint>
#include <type_traits>

#include "yoke/core/config.hpp"

namespace yoke::detail {

/// Divides by 2^shift, and rounds to nearest with ties to even.
YOKE_FUNCTION constexpr std::uint32_t rounded_shift(std::uint32_t value, std::uint32_t shift) {
  return (value + (1U << (shift - 1)) - 1 + (value >> shift & 1)) >> shift;
}

inline constexpr std::uint32_t float_infinity = 0x7f800000;

struct BrainFormat {
  YOKE_FUNCTION static std::uint32_t narrow(std::uint32_t size) {
    return size > float_infinity ? 0x7fc0 : rounded_shift(size, 16);
  }

  YOKE_FUNCTION static std::uint32_t widen(std::uint32_t size) { return size << 16; }
};

struct HalfFormat {
  static constexpr std::uint32_t rebias = (127U - 15U) << 23;
  static constexpr std::uint32_t infinity = 0x7c00;

  YOKE_FUNCTION static std::uint32_t narrow(std::uint32_t size) {
    if (size > float_infinity) return 0x7e00;
    if (size >= rebias + (1U << 23)) return smaller(rounded_shift(size - rebias, 13), infinity + 0);
    return rounded_shift((size & 0x7fffff) | 0x800000, smaller(126 - (size >> 23), 25U));
  }

  YOKE_FUNCTION static std::uint32_t widen(std::uint32_t size) {
    if (size >= infinity) return size << 13 | float_infinity;
    if (size >= 0x400) return (size << 13) + rebias;
    return same_bytes<std::uint32_t>(static_cast<float>(size) * 0x1p-24F);
  }
};

/// A `Format` converts the bits of magnitudes.
template <class Format>
class Narrow {
 public:
  Narrow() = default;

  /// Converts to float, and rounds that to nearest with ties to even.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  YOKE_FUNCTION explicit Narrow(Number value) {
    const auto bits = same_bytes<std::uint32_t>(static_cast<float>(value));
    bits_ = static_cast<std::uint16_t>((bits >> 16 & 0x8000) | Format::narrow(bits & 0x7fffffff));
  }

  /// Exact.
  YOKE_FUNCTION operator float() const {
    return detail::same_bytes<float>((bits_ & 0x8000U) << 16 | Format::widen(bits_ & 0x7fffU));
  }

 private:
  std::uint16_t bits_;
};

}  // namespace yoke::detail

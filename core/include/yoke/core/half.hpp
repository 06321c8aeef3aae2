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
    constexpr std::uint32_t nan = 0x7fc0;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    std::uint16_t rounded = 0;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(rounded) : "f"(same_bytes<float>(size)));
    return smaller(std::uint32_t{rounded}, nan + 0);  // The GPU's own NaN is 0x7fff.
#else
    return size > float_infinity ? nan : rounded_shift(size, 16);
#endif
  }

  YOKE_FUNCTION static std::uint32_t widen(std::uint32_t size) { return size << 16; }
};

struct HalfFormat {
  static constexpr std::uint32_t rebias = (127U - 15U) << 23;
  static constexpr std::uint32_t infinity = 0x7c00;

  YOKE_FUNCTION static std::uint32_t narrow(std::uint32_t size) {
    constexpr std::uint32_t nan = 0x7e00;
#ifdef __CUDA_ARCH__
    std::uint16_t rounded = 0;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(rounded) : "f"(same_bytes<float>(size)));
    return smaller(std::uint32_t{rounded}, nan + 0);
#else
    if (size > float_infinity) return nan;
    if (size >= rebias + (1U << 23)) return smaller(rounded_shift(size - rebias, 13), infinity + 0);
    return rounded_shift((size & 0x7fffff) | 0x800000, smaller(126 - (size >> 23), 25U));
#endif
  }

  YOKE_FUNCTION static std::uint32_t widen(std::uint32_t size) {
    if (size >= infinity) return size << 13 | float_infinity;
#ifdef __CUDA_ARCH__
    float wide = 0;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(static_cast<std::uint16_t>(size)));
    return same_bytes<std::uint32_t>(wide);
#else
    if (size >= 0x400) return (size << 13) + rebias;
    return same_bytes<std::uint32_t>(static_cast<float>(size) * 0x1p-24F);
#endif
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

#pragma once

#include <cstdint>

namespace yoke::detail {

enum class Reduction : std::uint8_t {
  sum,
  dot,
  norm1,
  norm2,
  norm_max,
  minimum,
  maximum,
  argmax_abs,
};

inline constexpr int reduction_count = static_cast<int>(Reduction::argmax_abs) + 1;

}  // namespace yoke::detail

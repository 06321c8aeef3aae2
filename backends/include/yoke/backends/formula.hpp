#pragma once

#include <cstdint>

namespace yoke::detail {

enum class Formula : std::uint8_t {
  fill,      ///< z = a
  copy_y,    ///< z = y
  scale_x,   ///< z = a·x
  scale_y,   ///< z = b·y
  add,       ///< z = x + y
  multiply,  ///< z = x·y
  triad,     ///< z = fma(a, x, y)
  axpby,     ///< z = fma(a, x, b·y)
};

inline constexpr int formula_count = static_cast<int>(Formula::axpby) + 1;

}  // namespace yoke::detail

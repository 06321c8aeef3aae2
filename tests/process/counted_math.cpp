// Stands in for two of the library's scalar functions, and counts their calls.

#include "yoke/math.hpp"

int scalar_calls = 0;

namespace yoke::detail::math {

template <>
double on_host<Function::pow>(double, double) noexcept {
  return ++scalar_calls;
}

template <>
double on_host<Function::first_normal>(double, double) noexcept {
  return ++scalar_calls;
}

}  // namespace yoke::detail::math

#pragma once

#include <cmath>

#include "common/functions.hpp"

namespace yoke::bench {

// clang-format off
#define YOKE_FOR_EACH_C_FUNCTION(UNARY, BINARY)                                                    \
  UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(cbrt) \
  UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh)     \
  UNARY(tanh) UNARY(erf) UNARY(erfc) BINARY(pow) BINARY(hypot) BINARY(atan2)
// clang-format on

/// The C library's function on the host, and CUDA's on a GPU.
template <Function Name, class T>
YOKE_FUNCTION T c_function(T x, [[maybe_unused]] T y) {
#define YOKE_UNARY(name)                \
  if constexpr (Name == Function::name) \
    return std::name(x);                \
  else
#define YOKE_BINARY(name)               \
  if constexpr (Name == Function::name) \
    return std::name(x, y);             \
  else
  YOKE_FOR_EACH_C_FUNCTION(YOKE_UNARY, YOKE_BINARY) {
#ifdef __CUDA_ARCH__
    return ::rsqrt(x);
#else
    return 1 / std::sqrt(x);
#endif
  }
#undef YOKE_UNARY
#undef YOKE_BINARY
}

}  // namespace yoke::bench

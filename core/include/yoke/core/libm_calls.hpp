#pragma once

// Warns of kernels that call the C library's functions, whose bits differ between backends. The
// linker sends a CHECKED target's calls through algorithms/src/libm_watch.cpp, which notes them.

#include <cstdint>

// CMake reads the names from these two lists. Each stands for its float form too.
// clang-format off
#define YOKE_DETAIL_FOR_EACH_REPLACED(UNARY, BINARY, SINCOS)                                       \
  UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(cbrt) \
  UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh)     \
  UNARY(tanh) UNARY(erf) UNARY(erfc) BINARY(pow) BINARY(hypot) BINARY(atan2) SINCOS(sincos)
#define YOKE_DETAIL_FOR_EACH_UNREPLACED(UNARY)                                                     \
  UNARY(exp10) UNARY(asinh) UNARY(acosh) UNARY(atanh) UNARY(tgamma) UNARY(lgamma) UNARY(j0)        \
  UNARY(j1) UNARY(y0) UNARY(y1)
// clang-format on

namespace yoke::detail {

#define YOKE_DETAIL_LISTED(name) name,
enum class LibmFunction : std::uint8_t {
  YOKE_DETAIL_FOR_EACH_REPLACED(YOKE_DETAIL_LISTED, YOKE_DETAIL_LISTED, YOKE_DETAIL_LISTED)
      YOKE_DETAIL_FOR_EACH_UNREPLACED(YOKE_DETAIL_LISTED)
};
#undef YOKE_DETAIL_LISTED

/// Any thread of a kernel may call this.
void note_libm_call(LibmFunction function) noexcept;

/// Prints a warning for each function that was noted, unless this kernel has had it.
void warn_of_libm_calls(const char* kernel) noexcept;

}  // namespace yoke::detail

#pragma once

#include <concepts>
#include <cstdint>

#include "yoke/core/element_types.hpp"
#include "yoke/version.h"

#ifdef __CUDACC__
#include "yoke/cuda/language.cuh"
#else
/// Marks a function that kernels may call on the CPU and on the GPU.
#define YOKE_FUNCTION
#endif

// A kernel file's flags unroll any loop of up to 64 steps before it can be vectorised. This spares
// one of yoke's own. nvcc hands the pragma on, with a warning that it does not know it.
#if defined(YOKE_DETAIL_GPU_PASS) || defined(__clang__)
#define YOKE_DETAIL_KEEP_LOOP
#elif defined(__CUDACC__)
#define YOKE_DETAIL_KEEP_LOOP _Pragma("nv_diag_suppress 1675") _Pragma("GCC unroll 1")
#else
#define YOKE_DETAIL_KEEP_LOOP _Pragma("GCC unroll 1")
#endif

#define YOKE_DETAIL_PLAIN_TEXT(...) #__VA_ARGS__
#define YOKE_DETAIL_EXPANDED_TEXT(...) YOKE_DETAIL_PLAIN_TEXT(__VA_ARGS__)

namespace yoke {

/// The type of every size, stride and subscript.
using Index = std::int64_t;

/// The highest rank of an Array or a View.
inline constexpr int max_rank = 6;

/// Whether a product of floats may give up the same bits for speed.
enum class Math : std::uint8_t {
  exact,  ///< Every backend gives the same bits.
  fast,   ///< Tensor cores may be used. The bits then differ from the CPU's, but are as accurate.
};

/// a·b + c with one rounding, and so the same bits on every backend.
YOKE_FUNCTION inline float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
YOKE_FUNCTION inline double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }

namespace detail {

/// False, but only once a template is instantiated.
template <class...>
inline constexpr bool never = false;

/// Has the compiler lay out the other case as the straight path. g++ lets its own guesses outweigh
/// [[unlikely]].
[[gnu::always_inline]] inline bool seldom(bool condition) {
  return __builtin_expect(condition, false);
}

template <class To, class From>
YOKE_FUNCTION To same_bytes(From from) {
  To to;
  __builtin_memcpy(&to, &from, sizeof(To));
  return to;
}

template <class T>
YOKE_FUNCTION constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
YOKE_FUNCTION constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

/// The quotient, rounded up.
YOKE_FUNCTION constexpr Index ceil_div(Index count, Index divisor) {
  return count / divisor + (count % divisor != 0 ? 1 : 0);
}

YOKE_FUNCTION constexpr Index round_up(Index count, Index multiple) {
  return ceil_div(count, multiple) * multiple;
}

/// The least power of two that is not below `count`.
YOKE_FUNCTION constexpr Index power_of_two_above(Index count) {
  Index power = 1;
  while (power < count) power *= 2;
  return power;
}

}  // namespace detail
}  // namespace yoke

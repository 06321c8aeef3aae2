#pragma once

// How a call of yoke::math reaches its arithmetic.
//
//   On a GPU                           inline
//   In a CPU kernel's SIMD loop        inline, so that the compiler vectorises it with the kernel
//   There, sin, cos and tan under g++  the library's vector variants, since a huge angle branches
//   Anywhere else                      the library's scalar copy, whatever the caller's flags

#include "yoke/detail/math/angles.hpp"
#include "yoke/detail/math/error_functions.hpp"
#include "yoke/detail/math/normal.hpp"
#include "yoke/detail/math/roots.hpp"

namespace yoke::detail::math {

// clang-format off
#define YOKE_DETAIL_FOR_EACH_FUNCTION(APPLY)                                                        \
  APPLY(exp) APPLY(exp2) APPLY(expm1) APPLY(log) APPLY(log2) APPLY(log10) APPLY(log1p) APPLY(pow)   \
  APPLY(cbrt) APPLY(hypot) APPLY(sin) APPLY(cos) APPLY(tan) APPLY(asin) APPLY(acos) APPLY(atan)     \
  APPLY(atan2) APPLY(sinh) APPLY(cosh) APPLY(tanh) APPLY(erf) APPLY(erfc) APPLY(rsqrt)
// clang-format on

#define YOKE_DETAIL_ENUMERATOR(name) name,

/// The arguments of the last two hold random bits.
enum class Function : std::uint8_t {
  YOKE_DETAIL_FOR_EACH_FUNCTION(YOKE_DETAIL_ENUMERATOR) first_normal,
  second_normal
};

#undef YOKE_DETAIL_ENUMERATOR

template <Function Name>
inline constexpr bool takes_angle =
    Name == Function::sin || Name == Function::cos || Name == Function::tan;

/// One of the functions that take an angle, given that of |x|.
template <Function Name, class T>
YOKE_DETAIL_INLINE Ieee<T> of_angle(Ieee<T> x, Angle<T> angle) {
  if constexpr (Name == Function::sin) {
    return math::sin(x, angle);
  } else if constexpr (Name == Function::cos) {
    return math::cos(angle);
  } else {
    return math::tan(x, angle);
  }
}

/// A function of one argument ignores y.
template <Function Name, class T>
YOKE_DETAIL_INLINE Ieee<T> compute(Ieee<T> x, [[maybe_unused]] Ieee<T> y) {
  // clang-format off
  if constexpr (takes_angle<Name>) return math::of_angle<Name>(x, math::angle_of(x));
  else if constexpr (Name == Function::exp) return math::exp(x);
  else if constexpr (Name == Function::exp2) return math::exp2(x);
  else if constexpr (Name == Function::expm1) return math::expm1(x);
  else if constexpr (Name == Function::log) return math::log<Base::e>(x);
  else if constexpr (Name == Function::log2) return math::log<Base::two>(x);
  else if constexpr (Name == Function::log10) return math::log<Base::ten>(x);
  else if constexpr (Name == Function::log1p) return math::log1p(x);
  else if constexpr (Name == Function::pow) return math::pow(x, y);
  else if constexpr (Name == Function::cbrt) return math::cbrt(x);
  else if constexpr (Name == Function::hypot) return math::hypot(x, y);
  else if constexpr (Name == Function::asin) return math::asin(x);
  else if constexpr (Name == Function::acos) return math::acos(x);
  else if constexpr (Name == Function::atan) return math::atan(x);
  else if constexpr (Name == Function::atan2) return math::atan2(x, y);
  else if constexpr (Name == Function::sinh) return math::sinh(x);
  else if constexpr (Name == Function::cosh) return math::cosh(x);
  else if constexpr (Name == Function::tanh) return math::tanh(x);
  else if constexpr (Name == Function::erf) return math::erf(x);
  else if constexpr (Name == Function::erfc) return math::erfc(x);
  else if constexpr (Name == Function::rsqrt) return math::rsqrt(x);
  else return math::normal_radius<T>(x.bits()) * math::sine_of_turn<T>(y.bits(), Name == Function::first_normal);
  // clang-format on
}

// clang++ may fuse any product in a CONTRACT file.
#if !defined(YOKE_KERNELS) || (defined(YOKE_KERNELS_CONTRACT) && defined(__clang__))

template <Function Name, class T>
[[gnu::const]] T on_host(T x, T y) noexcept;

#else

#if defined(__x86_64__) && !defined(__clang__)
#define YOKE_DETAIL_IN_SIMD_LOOPS gnu_inline, noclone, target("avx2,fma")

// Only code that has AVX2 and FMA may call these.
extern "C" {
[[gnu::simd("notinbranch"), gnu::const]] float yoke_detail_sinf(float) noexcept;
[[gnu::simd("notinbranch"), gnu::const]] float yoke_detail_cosf(float) noexcept;
[[gnu::simd("notinbranch"), gnu::const]] float yoke_detail_tanf(float) noexcept;
[[gnu::simd("notinbranch"), gnu::const]] double yoke_detail_sin(double) noexcept;
[[gnu::simd("notinbranch"), gnu::const]] double yoke_detail_cos(double) noexcept;
[[gnu::simd("notinbranch"), gnu::const]] double yoke_detail_tan(double) noexcept;
}
#elif defined(__x86_64__)
#define YOKE_DETAIL_IN_SIMD_LOOPS gnu_inline, target("avx2,fma")
#elif defined(__aarch64__) && !defined(__clang__)
#define YOKE_DETAIL_IN_SIMD_LOOPS gnu_inline, noclone, target("+crc")
#else
#define YOKE_DETAIL_IN_SIMD_LOOPS gnu_inline
#endif

/// This body serves only where it is inlined, which takes a caller with these instructions. Any
/// other calls the library's.
template <Function Name, class T>
__attribute__((YOKE_DETAIL_IN_SIMD_LOOPS, const)) extern inline T on_host(T x, T y) noexcept {
#if defined(__x86_64__) && !defined(__clang__)
  if constexpr (takes_angle<Name> && is_float<T>) {
    return Name == Function::sin
               ? yoke_detail_sinf(x)
               : (Name == Function::cos ? yoke_detail_cosf(x) : yoke_detail_tanf(x));
  } else if constexpr (takes_angle<Name>) {
    return Name == Function::sin
               ? yoke_detail_sin(x)
               : (Name == Function::cos ? yoke_detail_cos(x) : yoke_detail_tan(x));
  } else
#endif
    return math::compute<Name, T>(x, y).value;
}

#undef YOKE_DETAIL_IN_SIMD_LOOPS
#endif

template <Function Name, class T>
YOKE_FUNCTION inline T evaluate(T x, T y = 0) {
#ifdef YOKE_DETAIL_GPU_PASS
  return math::compute<Name, T>(x, y).value;
#else
  return math::on_host<Name>(x, y);
#endif
}

template <class T>
YOKE_FUNCTION inline void evaluate_sincos(T x, T& sine, T& cosine) {
#ifdef YOKE_DETAIL_GPU_PASS
  const Angle<T> angle = math::angle_of<T>(x);
  sine = math::sin<false, T>(x, angle).value;
  cosine = math::cos<false>(angle).value;
#else
  sine = math::evaluate<Function::sin>(x);
  cosine = math::evaluate<Function::cos>(x);
#endif
}

}  // namespace yoke::detail::math

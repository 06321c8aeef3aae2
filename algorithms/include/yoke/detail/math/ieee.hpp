#pragma once

// The arithmetic in which yoke::math is written: IEEE operations, each rounded once. Stored results
// depend on every operation in this folder and on their order, so none can change.
//
// A function is straight-line code with selects and no tables, so that a CPU's compiler vectorises
// it. On a GPU, `shortcut` lets ordinary arguments skip the steps that only special ones need.

#include <cstdint>
#include <type_traits>

#include "yoke/core/float_bits.hpp"
#ifdef __CUDACC__
#include "yoke/cuda/ieee.cuh"
#endif

/// No copy of such a function is left for the linker to swap for one built with other flags.
#define YOKE_DETAIL_INLINE [[gnu::always_inline]] YOKE_FUNCTION inline

namespace yoke::detail::math {

#ifdef YOKE_DETAIL_GPU_PASS
namespace native = gpu;

YOKE_DETAIL_INLINE bool shortcut(bool ordinary) { return __builtin_expect(ordinary, true); }
#else
namespace native {

YOKE_DETAIL_INLINE float fused(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
YOKE_DETAIL_INLINE double fused(double a, double b, double c) { return __builtin_fma(a, b, c); }
YOKE_DETAIL_INLINE float square_root(float a) { return __builtin_sqrtf(a); }
YOKE_DETAIL_INLINE double square_root(double a) { return __builtin_sqrt(a); }
YOKE_DETAIL_INLINE float absolute(float a) { return __builtin_fabsf(a); }
YOKE_DETAIL_INLINE double absolute(double a) { return __builtin_fabs(a); }
YOKE_DETAIL_INLINE float with_sign(float a, float b) { return __builtin_copysignf(a, b); }
YOKE_DETAIL_INLINE double with_sign(double a, double b) { return __builtin_copysign(a, b); }

template <class T>
YOKE_DETAIL_INLINE T multiply(T a, T b) {
#ifdef YOKE_KERNELS_CONTRACT
  return native::fused(a, b, -T{0});  // The same number, which g++ cannot fuse with a later sum.
#else
  return a * b;
#endif
}

template <class T>
YOKE_DETAIL_INLINE T add(T a, T b) {
  return a + b;
}

template <class T>
YOKE_DETAIL_INLINE T divide(T a, T b) {
  return a / b;
}

template <class T>
YOKE_DETAIL_INLINE T reciprocal(T a) {
  return 1 / a;
}

template <class T>
YOKE_DETAIL_INLINE T negated(T a) {
  return -a;
}

}  // namespace native

YOKE_DETAIL_INLINE bool shortcut(bool) { return false; }
#endif

template <class T>
struct Ieee {
  using F = Ieee;

  T value;

  YOKE_DETAIL_INLINE Ieee(T number) : value(number) {}

  /// A constant that differs between the types.
  YOKE_DETAIL_INLINE static F pick(float for_float, double for_double) {
    if constexpr (is_float<T>) {
      return for_float;
    } else {
      return for_double;
    }
  }

  YOKE_DETAIL_INLINE static F from_bits(Bits<T> bits) {
    T number;
    __builtin_memcpy(&number, &bits, sizeof(T));
    return number;
  }

  YOKE_DETAIL_INLINE static F infinity() { return from_bits(infinity_bits<T>); }
  YOKE_DETAIL_INLINE static F nan() { return from_bits(infinity_bits<T> | infinity_bits<T> >> 1); }

  /// 2^k for a normal number, from the low bits of k.
  YOKE_DETAIL_INLINE static F power_of_two(Bits<T> k) {
    return from_bits((k + exponent_bias<T>) << fraction_bits<T>);
  }

  YOKE_DETAIL_INLINE Bits<T> bits() const {
    Bits<T> result;
    __builtin_memcpy(&result, &value, sizeof(T));
    return result;
  }

  /// Negated if the sign bit of `flip` is set.
  YOKE_DETAIL_INLINE F flipped(Bits<T> flip) const {
    return from_bits(bits() ^ (flip & sign_bit<T>));
  }

  YOKE_DETAIL_INLINE F with_sign_of(F other) const { return native::with_sign(value, other.value); }

  /// Whether it is finite and at least 2^Exponent.
  template <int Exponent = 1 - static_cast<int>(exponent_bias<T>)>
  YOKE_DETAIL_INLINE bool is_positive_normal() const {
    constexpr int low_bits = 8 * sizeof(T) - 32;
    constexpr auto least = static_cast<std::uint32_t>(
        Bits<T>{static_cast<int>(exponent_bias<T>) + Exponent} << (fraction_bits<T> - low_bits));
    constexpr auto end = static_cast<std::uint32_t>(infinity_bits<T> >> low_bits);
    return static_cast<std::uint32_t>(bits() >> low_bits) - least < end - least;
  }

  /// A GPU's comparison may take a subnormal float for 0.
  YOKE_DETAIL_INLINE bool is_zero() const {
#ifdef YOKE_DETAIL_GPU_PASS
    return bits() << 1 == 0;
#else
    return value == 0;
#endif
  }

  YOKE_DETAIL_INLINE bool is_negative() const {
    return static_cast<std::make_signed_t<Bits<T>>>(bits()) < 0;
  }

  YOKE_DETAIL_INLINE bool is_positive() const {
#ifdef YOKE_DETAIL_GPU_PASS
    return static_cast<std::make_signed_t<Bits<T>>>(bits()) > 0;
#else
    return value > 0;
#endif
  }

  YOKE_DETAIL_INLINE bool is_nan() const { return __builtin_isnan(value) != 0; }

  YOKE_DETAIL_INLINE F operator-() const { return native::negated(value); }
  YOKE_DETAIL_INLINE friend F operator+(F a, F b) { return native::add(a.value, b.value); }
  YOKE_DETAIL_INLINE friend F operator-(F a, F b) { return a + -b; }
  YOKE_DETAIL_INLINE friend F operator*(F a, F b) { return native::multiply(a.value, b.value); }
  YOKE_DETAIL_INLINE friend F operator/(F a, F b) { return native::divide(a.value, b.value); }
  YOKE_DETAIL_INLINE friend bool operator<(F a, F b) { return a.value < b.value; }
  YOKE_DETAIL_INLINE friend bool operator>(F a, F b) { return a.value > b.value; }
  YOKE_DETAIL_INLINE friend bool operator==(F a, F b) { return a.value == b.value; }

  YOKE_DETAIL_INLINE friend F fused(F a, F b, F c) {
    return native::fused(a.value, b.value, c.value);
  }
  YOKE_DETAIL_INLINE friend F reciprocal(F a) { return native::reciprocal(a.value); }
  YOKE_DETAIL_INLINE friend F square_root(F a) { return native::square_root(a.value); }
  YOKE_DETAIL_INLINE friend F absolute(F a) { return native::absolute(a.value); }
  YOKE_DETAIL_INLINE friend F select(bool first, F a, F b) {
#if defined(YOKE_DETAIL_GPU_PASS) || defined(__clang__)
    const T one = a.value, other = b.value;
    return first ? one : other;
#else
    // g++ would thread a conditional's branches into a tangle that it cannot vectorise.
    const Bits<T> mask = -Bits<T>{first};
    return from_bits((a.bits() & mask) | (b.bits() & ~mask));
#endif
  }

  // Both let a NaN through.
  YOKE_DETAIL_INLINE friend F at_most(F a, F most) { return select(a > most, most, a); }
  YOKE_DETAIL_INLINE friend F at_least(F a, F least) { return select(a < least, least, a); }
};

/// A number as the unevaluated sum of two.
template <class T>
struct Wide {
  Ieee<T> high;
  Ieee<T> low;
};

/// Coefficients, lowest first.
template <class T, int Count>
struct Polynomial {
  T terms[Count];

  /// Horner's rule. A long chain would leave a CPU waiting, so past the lowest terms, which decide
  /// the rounding error, it goes on in two.
  template <int First = 0, int Step = 1>
  YOKE_DETAIL_INLINE Ieee<T> operator()([[maybe_unused]] Ieee<T> x) const {
    if constexpr (First + Step >= Count) {
      return terms[First];
    } else if constexpr (First == 4 && Step == 1 && Count > 15) {
      const Ieee<T> square = x * x;
      return fused(operator()<First + 1, 2>(square), x, operator()<First, 2>(square));
    } else {
      return fused(operator()<First + Step, Step>(x), x, terms[First]);
    }
  }
};

}  // namespace yoke::detail::math

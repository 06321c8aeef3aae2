#pragma once

// The benchmark of an elementary function, which peers share. Each element of y is the sum of the
// function at 32 arguments near one that x picks, so that arithmetic sets the pace. A GPU's thread
// has a loop over them. A CPU makes a pass for each, so that its loop can be vectorised.

#include "operations.hpp"

namespace yoke::bench {

using detail::math::Function;

inline constexpr int calls_per_element = 32;

template <Function Name>
inline constexpr bool takes_two =
    Name == Function::pow || Name == Function::hypot || Name == Function::atan2;

template <class T>
struct Arguments {
  T centre = 0;
  T spread = 10;
  T offsets[calls_per_element] = {};

  explicit Arguments(Function name) {
    using enum Function;
    if (name == log || name == log2 || name == log10 || name == log1p || name == rsqrt) centre = 11;
    if (name == pow) centre = 11;
    if (name == sin || name == cos || name == tan) spread = 100;
    if (name == asin || name == acos) spread = T{0.9375};
    if (name == erf || name == erfc || name == tanh) spread = 3;
    for (int call = 0; call < calls_per_element; ++call) {
      offsets[call] = static_cast<T>(call) / 1024;
    }
  }

  YOKE_FUNCTION T first(T x, int call) const {
    return yoke::fma(x, spread, centre) + offsets[call];
  }
  YOKE_FUNCTION T second(T x, int call) const { return yoke::fma(x, T{-4}, T{1}) + offsets[call]; }

#ifdef __CUDACC__
  template <class Call>
  __device__ T total(T x, const Call& function) const {
    T sum = 0;
#pragma unroll 4
    for (int call = 0; call < calls_per_element; ++call) {
      sum += function(first(x, call), second(x, call));
    }
    return sum;
  }
#endif
};

/// Returns `bind(name)` for the function with that name as an integral_constant, or else nothing.
template <class Bind>
std::function<void()> with_function(std::string_view name, const Bind& bind) {
#define YOKE_TRY(function) \
  if (name == #function) return bind(std::integral_constant<Function, Function::function>{});
  YOKE_DETAIL_FOR_EACH_FUNCTION(YOKE_TRY)
#undef YOKE_TRY
  return {};
}

}  // namespace yoke::bench

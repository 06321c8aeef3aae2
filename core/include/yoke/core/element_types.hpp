#pragma once

// The element types of the built-in operations. The kernel table and every instantiation in the
// library come from the two lists here.

#include <concepts>

/// Each expands to `APPLY(T, ...)` for every type T of its list.
#define YOKE_DETAIL_FOR_EACH_REAL(APPLY, ...) APPLY(float, __VA_ARGS__) APPLY(double, __VA_ARGS__)
#define YOKE_DETAIL_FOR_EACH_HALF(APPLY, ...) \
  APPLY(Float16, __VA_ARGS__) APPLY(BFloat16, __VA_ARGS__)

/// Instantiates a function template whose one parameter is the element type.
#define YOKE_DETAIL_INSTANTIATE_FOR_REALS(function) \
  YOKE_DETAIL_FOR_EACH_REAL(YOKE_DETAIL_INSTANTIATE, function)
// NOLINTNEXTLINE(bugprone-macro-parentheses): it names a template.
#define YOKE_DETAIL_INSTANTIATE(T, function) template decltype(function<T>) function<T>;

namespace yoke {

namespace detail {

template <class Format>
class Narrow;
struct HalfFormat;
struct BrainFormat;

}  // namespace detail

/// IEEE binary16, with the bits of CUDA's `__half`. half.hpp defines it.
using Float16 = detail::Narrow<detail::HalfFormat>;

/// The upper half of a float, with the bits of CUDA's `__nv_bfloat16`. half.hpp defines it.
using BFloat16 = detail::Narrow<detail::BrainFormat>;

/// The element types of the built-in arithmetic.
template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

/// The 16-bit types that `gemm` takes too.
template <class T>
concept Half = std::same_as<T, Float16> || std::same_as<T, BFloat16>;

}  // namespace yoke

#pragma once

// The lesser and the greater of two numbers, as IEEE 754's `minimum` and `maximum`: −0 is below +0,
// and a NaN wins. Unlike std::fmin and std::fmax, they vectorise.

#include <type_traits>

#include "yoke/core/float_bits.hpp"

namespace yoke {

namespace detail {

/// Numbers whose common type keeps their order.
template <class... T>
concept Comparable = ((Real<T> || std::is_integral_v<T>) && ...) &&
                     (std::is_signed_v<std::common_type_t<T...>> || (std::is_unsigned_v<T> && ...));

template <bool Greatest, class T>
[[gnu::always_inline]] YOKE_FUNCTION inline T extreme_of(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return Greatest ? detail::larger(a, b) : detail::smaller(a, b);
  } else {
    constexpr Bits<T> nan = ~sign_bit<T>;  // The one that a GPU's instruction gives.
#ifdef YOKE_DETAIL_GPU_PASS
    return gpu::extreme<Greatest>(a, b, detail::same_bytes<T>(nan));
#else
    // Each select is one instruction. They differ only for zeros of both signs, and for NaN.
    const auto one = detail::same_bytes<Bits<T>>((Greatest ? a > b : a < b) ? a : b);
    const auto other = detail::same_bytes<Bits<T>>((Greatest ? b > a : b < a) ? b : a);
    const Bits<T> both = Greatest ? one & other : one | other;
    return detail::same_bytes<T>(__builtin_isunordered(a, b) ? nan : both);
#endif
  }
}

}  // namespace detail

// Each takes a type for every argument, so that std's function of the name still wins where both
// are in scope.
namespace extremes {

/// The lesser, in the arguments' common type. It is NaN if either is, and −0 is below +0.
template <class A, class B>
  requires detail::Comparable<A, B>
YOKE_FUNCTION inline std::common_type_t<A, B> min(A a, B b) {
  using T = std::common_type_t<A, B>;
  return detail::extreme_of<false>(static_cast<T>(a), static_cast<T>(b));
}

/// The greater, by the same rules.
template <class A, class B>
  requires detail::Comparable<A, B>
YOKE_FUNCTION inline std::common_type_t<A, B> max(A a, B b) {
  using T = std::common_type_t<A, B>;
  return detail::extreme_of<true>(static_cast<T>(a), static_cast<T>(b));
}

/// `min(max(x, low), high)`.
template <class X, class Low, class High>
  requires detail::Comparable<X, Low, High>
YOKE_FUNCTION inline std::common_type_t<X, Low, High> clamp(X x, Low low, High high) {
  using T = std::common_type_t<X, Low, High>;
  return extremes::min(extremes::max(static_cast<T>(x), static_cast<T>(low)), static_cast<T>(high));
}

}  // namespace extremes

using namespace extremes;

}  // namespace yoke

#pragma once

// What the patterns' front functions share.

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "yoke/core/activity.hpp"
#include "yoke/core/box.hpp"
#include "yoke/core/kernel.hpp"
#include "yoke/core/reducers.hpp"
#include "yoke/detail/backends.hpp"
#include "yoke/detail/operand.hpp"

namespace yoke {

/// A Range, or an integer n for the indices from 0 to n − 1.
template <class R>
concept RangeOrCount = std::integral<R> || detail::is_range<R>;

/// Has a type `Value`, an `identity()` and an associative `combine(a, b)`.
template <class R>
concept Reducer = requires(const R& reducer, const typename R::Value& value) {
  { reducer.identity() } -> std::same_as<typename R::Value>;
  { reducer.combine(value, value) } -> std::same_as<typename R::Value>;
};

namespace detail {

template <RangeOrCount R>
auto as_range(const R& range) {
  if constexpr (std::integral<R>) {
    return Range<1>(0, range);
  } else {
    return range;
  }
}

/// The kernel of a pattern whose terms are in a vector.
template <class Elements>
struct ReadElement {
  Elements elements;

  YOKE_FUNCTION auto operator()(Index i) const { return elements(i); }
};

/// Checks where a pattern's result goes: to `queued`, or if that is null, back to the caller.
void check_result(const ExecutionSpace& exec, const char* label, const Operand* queued);

template <class Reducer>
constexpr void expect_plain_values() {
  using Value = typename Reducer::Value;
  static_assert(std::is_trivially_copyable_v<Value> && std::is_default_constructible_v<Value>,
                "a reducer's Value must be trivially copyable and have a default constructor");
  static_assert(alignof(Value) <= 64, "a reducer's Value may be aligned to at most 64 bytes");
}

template <class Kernel, int... D, class... Extra>
constexpr bool takes_indices(std::integer_sequence<int, D...>, std::type_identity<Extra>...) {
  return requires(const Kernel& kernel, Extra... extra) {
    detail::host_side(kernel)(Index{D}..., extra...);
  };
}

// A kernel may take its indices as ints, or as any other number. A launch checks that they fit.

/// Whether the parameter after those `Before` holds every T. Braces forbid narrowing, and no `auto`
/// is deduced from them, so a generic kernel is not instantiated anew.
template <class T, class Kernel, class... Extra, int... Before, int... After>
constexpr bool parameter_holds(std::integer_sequence<int, Before...>,
                               std::integer_sequence<int, After...>) {
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wbraced-scalar-init"
#endif
  return requires(const Kernel& kernel, T index, Extra... extra) {
    kernel(Index{Before}..., {index}, Index{After}..., extra...);
  };
#ifdef __clang__
#pragma clang diagnostic pop
#endif
}

inline constexpr IndexLimits any_index{lowest<Index>, highest<Index>};

template <class T>
constexpr IndexLimits limits_of() {
  constexpr int digits = std::numeric_limits<T>::digits;
  constexpr Index most = digits >= 63 ? highest<Index> : (Index{1} << digits % 63) - 1;
  return {std::is_signed_v<T> ? -most - 1 : 0, most};
}

/// Those of the first of the types that parameter `D` holds.
template <class Kernel, int Rank, int D, class... Extra, class T, class... Rest>
constexpr IndexLimits parameter_limits(std::type_identity<T>, std::type_identity<Rest>... rest) {
  if constexpr (detail::parameter_holds<T, Kernel, Extra...>(
                    std::make_integer_sequence<int, D>{},
                    std::make_integer_sequence<int, Rank - 1 - D>{})) {
    return limits_of<T>();
  } else if constexpr (sizeof...(Rest) > 0) {
    return detail::parameter_limits<Kernel, Rank, D, Extra...>(rest...);
  } else {
    return any_index;
  }
}

template <class Kernel, int Rank, int D, class... Extra, class... Types>
constexpr IndexLimits widest_held(Types...) {
  return detail::parameter_limits<Kernel, Rank, D, Extra...>(std::type_identity<Types>{}...);
}

/// Throws unless the kernel's parameters hold the box's indices. `Extra` are those after them.
template <Layout L, class Kernel, class... Extra, int Rank>
void check_parameters(const char* label, const Box<Rank>& box) {
  const auto check = [&]<int D>(std::integral_constant<int, D>) {
    constexpr IndexLimits limits = detail::widest_held<Kernel, Rank, D, Extra...>(
        Index{}, std::uint64_t{}, std::int32_t{}, std::uint32_t{}, std::int16_t{}, std::uint16_t{},
        std::int8_t{}, std::uint8_t{}, bool{}, double{}, float{});
    if constexpr (limits.least != any_index.least) {
      constexpr int place = box_dimension(D, Rank, L);
      check_indices(label, D, box.begin[place], box.extents[place], limits);
    }
  };
  [&]<int... D>(std::integer_sequence<int, D...>) {
    (check(std::integral_constant<int, D>{}), ...);
  }(std::make_integer_sequence<int, Rank>{});
}

inline namespace YOKE_DETAIL_LAUNCHES {

template <class Kernel>
constexpr void expect_kernel_file() {
#ifndef YOKE_KERNELS
  static_assert(sizeof(Kernel) == 0,
                __BASE_FILE__ " launches a kernel, so add it to its target with yoke_add_kernels");
#endif
}

}  // namespace YOKE_DETAIL_LAUNCHES

}  // namespace detail
}  // namespace yoke

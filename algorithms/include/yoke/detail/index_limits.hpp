#pragma once

// A kernel may take its indices as ints, or as any other number. A launch checks that they fit.

#include <cstdint>
#include <type_traits>
#include <utility>

#include "yoke/core/box.hpp"
#include "yoke/core/reducers.hpp"

namespace yoke::detail {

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

}  // namespace yoke::detail

#pragma once

// Views of parts of other views. Nothing here copies an element or waits.

#include <concepts>
#include <type_traits>

#include "yoke/core/array.hpp"
#include "yoke/core/view.hpp"

namespace yoke {

/// Keeps a whole dimension in `slice`.
struct All {};
inline constexpr All all{};

/// Keeps the subscripts from `begin` up to, but not including, `end`.
struct Interval {
  Index begin;
  Index end;
};

/// Keeps begin, begin + step and so on, stopping before `end`. The step may be negative.
struct SteppedInterval {
  Index begin;
  Index end;
  Index step;
};

template <std::integral Begin, std::integral End>
constexpr Interval between(Begin begin, End end) {
  return {static_cast<Index>(begin), static_cast<Index>(end)};
}

template <std::integral Begin, std::integral End, std::integral Step>
constexpr SteppedInterval between(Begin begin, End end, Step step) {
  return {static_cast<Index>(begin), static_cast<Index>(end), static_cast<Index>(step)};
}

namespace detail {

template <class S>
concept Selector = std::integral<S> || std::same_as<S, All> || std::same_as<S, Interval> ||
                   std::same_as<S, SteppedInterval>;

/// What a selector keeps of one dimension.
struct Cut {
  Index first;
  Index count;
  Index step;
};

Cut cut(SteppedInterval interval, Index extent, int dimension);
Cut cut(Index subscript, Index extent, int dimension);

inline Cut cut(All, Index extent, int) { return {0, extent, 1}; }

inline Cut cut(Interval interval, Index extent, int dimension) {
  return cut(SteppedInterval{interval.begin, interval.end, 1}, extent, dimension);
}

template <std::integral Integer>
Cut cut(Integer subscript, Index extent, int dimension) {
  return cut(static_cast<Index>(subscript), extent, dimension);
}

/// The layout survives when its unit-stride dimension does.
template <class... Selectors>
constexpr Layout sliced_layout(Layout layout) {
  constexpr bool unit[] = {(std::same_as<Selectors, All> || std::same_as<Selectors, Interval>)...};
  if ((std::integral<Selectors> && ...)) return Layout::row_major;
  const int dimension = unit_dimension(layout, sizeof...(Selectors));
  return dimension >= 0 && unit[dimension] ? layout : Layout::strided;
}

constexpr Layout transposed_layout(Layout layout) {
  if (layout == Layout::strided) return layout;
  return layout == Layout::row_major ? Layout::column_major : Layout::row_major;
}

}  // namespace detail

/// Part of an Array or a View, with one selector per dimension: `all`, `between(...)`, or an
/// integer, which drops the dimension. Throws if a selector leaves its dimension.
template <Viewable A, detail::Selector... Selectors>
auto slice(A&& source, Selectors... selectors) {
  const auto whole = yoke::view(source);
  using Whole = decltype(whole);
  static_assert(sizeof...(Selectors) == Whole::rank, "slice takes one selector per dimension");
  constexpr int rank = (0 + ... + (std::integral<Selectors> ? 0 : 1));

  auto extents = Extents<rank>::all(0);
  auto strides = Strides<rank>::all(1);
  Index offset = 0;
  int from = 0;
  int to = 0;
  const auto take = [&]<class S>(S selector) {
    const detail::Cut cut = detail::cut(selector, whole.extent(from), from);
    offset += cut.first * whole.stride(from);
    if constexpr (!std::integral<S>) {
      extents[to] = cut.count;
      strides[to++] = cut.step * whole.stride(from);
    }
    ++from;
  };
  (take(selectors), ...);

  return View<typename Whole::Element, rank, detail::sliced_layout<Selectors...>(Whole::layout)>(
      detail::Unchecked{}, whole.data() + (whole.size() == 0 ? 0 : offset), extents, strides,
      whole.location());
}

/// The same elements with the order of the dimensions reversed.
template <Viewable A>
auto transposed(A&& source) {
  auto whole =
      yoke::view(source);  // g++ would keep a const one in memory, and stall on reading it.
  using Whole = decltype(whole);
  auto extents = whole.extents();
  auto strides = whole.strides();
  for (int d = 0; d != Whole::rank; ++d) {
    extents[d] = whole.extent(Whole::rank - 1 - d);
    strides[d] = whole.stride(Whole::rank - 1 - d);
  }
  return View<typename Whole::Element, Whole::rank, detail::transposed_layout(Whole::layout)>(
      detail::Unchecked{}, whole.data(), extents, strides, whole.location());
}

/// A vector walked backwards.
template <Viewable A>
auto reversed(A&& source) {
  return yoke::slice(source, between(source.size() - 1, -1, -1));
}

}  // namespace yoke

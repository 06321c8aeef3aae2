#pragma once

// Views of parts of other views. Nothing here copies an element or waits, and kernels may call it.

#include <concepts>
#include <type_traits>

#include "yoke/core/array.hpp"
#include "yoke/core/assert.hpp"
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
YOKE_FUNCTION constexpr Interval between(Begin begin, End end) {
  return {static_cast<Index>(begin), static_cast<Index>(end)};
}

template <std::integral Begin, std::integral End, std::integral Step>
YOKE_FUNCTION constexpr SteppedInterval between(Begin begin, End end, Step step) {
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

[[noreturn, gnu::cold]] void refuse_cut(Index subscript, Index extent, int dimension);
[[noreturn, gnu::cold]] void refuse_cut(SteppedInterval interval, Index extent, int dimension);

/// Elsewhere an empty slice keeps its source's address. Here that choice would cost more than the
/// slice, and turn a SIMD loop's loads into gathers.
[[gnu::always_inline]] YOKE_FUNCTION inline bool in_tight_kernel() {
#ifdef YOKE_DETAIL_GPU_PASS
  return true;
#else
  return in_simd_loop();
#endif
}

/// A GPU checks a selector as it does a subscript: only in a CHECKED file.
template <bool Checked, class S>
[[gnu::always_inline]] YOKE_FUNCTION inline void check_cut([[maybe_unused]] bool fits,
                                                           [[maybe_unused]] S selector,
                                                           [[maybe_unused]] Index extent,
                                                           [[maybe_unused]] int dimension) {
  [[maybe_unused]] const Assertion assertion{
      "slice: a selector is outside its dimension; sim tells which", 0};
#ifdef YOKE_DETAIL_GPU_PASS
  if constexpr (Checked) detail::assert_that<bool>(fits, assertion);
#else
  if (!Checked && in_simd_loop()) {
    note_unless(fits, assertion);
  } else if (seldom(!fits)) {
    detail::refuse_cut(selector, extent, dimension);
  }
#endif
}

template <bool Checked, Selector S>
YOKE_FUNCTION Cut cut([[maybe_unused]] S selector, Index extent, [[maybe_unused]] int dimension) {
  if constexpr (std::same_as<S, All>) {
    return {0, extent, 1};
  } else if constexpr (std::integral<S>) {
    const auto at = static_cast<Index>(selector);
    detail::check_cut<Checked>((at >= 0) & (at < extent), at, extent, dimension);
    return {at, 1, 1};
  } else {
    const Index begin = selector.begin;
    const Index end = selector.end;
    Index step = 1;
    if constexpr (std::same_as<S, SteppedInterval>) step = selector.step;
    // Walking backwards, the bounds run from extent - 1 down to -1.
    const Index least = step > 0 ? 0 : -1;
    const bool fits =
        (step != 0) & (smaller(begin, end) >= least) & (larger(begin, end) <= extent + least);
    detail::check_cut<Checked>(fits, SteppedInterval{begin, end, step}, extent, dimension);
    if constexpr (std::same_as<S, Interval>) {
      return {end > begin || in_tight_kernel() ? begin : 0, larger(end - begin, Index{0}), 1};
    } else {
      if (step == 0 || (step > 0 ? end <= begin : end >= begin)) return {0, 0, 1};
      const Index count = (end - begin - (step > 0 ? 1 : -1)) / step + 1;
      return {begin, count, count > 1 ? step : 1};
    }
  }
}

/// The layout survives when its unit-stride dimension does.
template <class... Selectors>
YOKE_FUNCTION constexpr Layout sliced_layout(Layout layout) {
  constexpr bool unit[] = {(std::same_as<Selectors, All> || std::same_as<Selectors, Interval>)...};
  if ((std::integral<Selectors> && ...)) return Layout::row_major;
  const int dimension = unit_dimension(layout, sizeof...(Selectors));
  return dimension >= 0 && unit[dimension] ? layout : Layout::strided;
}

YOKE_FUNCTION constexpr Layout transposed_layout(Layout layout) {
  if (layout == Layout::strided) return layout;
  return layout == Layout::row_major ? Layout::column_major : Layout::row_major;
}

}  // namespace detail

/// Part of an Array or a View, with one selector per dimension: `all`, `between(...)`, or an
/// integer, which drops the dimension. Throws if a selector leaves its dimension. A GPU's kernel
/// checks that only if it is CHECKED.
template <Viewable A, detail::Selector... Selectors, bool Checked = detail::checks_views>
YOKE_FUNCTION auto slice(A&& source, Selectors... selectors) {
  auto whole =
      yoke::view(source);  // g++ would keep a const one in memory, and stall on reading it.
  using Whole = decltype(whole);
  static_assert(sizeof...(Selectors) == Whole::rank, "slice takes one selector per dimension");
  constexpr int rank = (0 + ... + (std::integral<Selectors> ? 0 : 1));
  constexpr Layout layout = detail::sliced_layout<Selectors...>(Whole::layout);
  constexpr int unit = detail::unit_dimension(Whole::layout, Whole::rank);

  auto extents = Extents<rank>::all(0);
  auto strides = Strides<rank>::all(1);
  Index offset = 0;
  int from = 0;
  int to = 0;
  const auto take = [&]<class S>(S selector) {
    const detail::Cut cut = detail::cut<Checked>(selector, whole.extent(from), from);
    const Index stride = from == unit ? 1 : whole.stride(from);
    offset += cut.first * stride;
    if constexpr (!std::integral<S>) {
      extents[to] = cut.count;
      strides[to++] = cut.step * stride;
    }
    ++from;
  };
  (take(selectors), ...);
  if (!detail::in_tight_kernel() && whole.size() == 0) offset = 0;
  return View<typename Whole::Element, rank, layout>(detail::Unchecked{}, whole.data() + offset,
                                                     extents, strides, whole.location());
}

/// The same elements with the order of the dimensions reversed.
template <Viewable A>
YOKE_FUNCTION auto transposed(A&& source) {
  auto whole = yoke::view(source);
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
template <Viewable A, bool Checked = detail::checks_views>
YOKE_FUNCTION auto reversed(A&& source) {
  return yoke::slice(source, between(yoke::view(source).size() - 1, -1, -1));
}

}  // namespace yoke

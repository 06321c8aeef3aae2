#pragma once

// Many reductions of any lengths in one launch. Segment s holds the terms from `offsets(s)` up to,
// but not including, `offsets(s + 1)`, as a row of a CSR matrix does.

#include <type_traits>

#include "yoke/core/segments.hpp"
#include "yoke/core/several.hpp"
#include "yoke/detail/launch.hpp"

namespace yoke {

namespace detail {

/// Throws unless the arguments suit each other. `from` is null if a kernel gives the terms.
Segments checked_segments(const ExecutionSpace& exec, const char* label, Index terms,
                          const Operand& offsets, bool signed_offsets, const Operand* from,
                          const Operand& results);

inline namespace YOKE_DETAIL_LAUNCHES {

template <int Rank, class Reducer, class Kernel>
void run_segments(Backend& backend, const Segments& segments, const Reducer& reducer,
                  const Kernel& kernel, const SegmentResults<ReducerResult<Reducer>>& results) {
  detail::visit_patterns(backend, [&](auto patterns) {
    patterns.template segmented_reduce<Rank>(segments, reducer, kernel, results);
  });
}

template <class Offsets, class Reducer, class Kernel, class Results>
void submit_segments(const ExecutionSpace& exec, Label label, Index terms, const Offsets& offsets,
                     const Reducer& reducer, const Kernel& kernel, const Operand* from,
                     Results& results) {
  using Offset = ElementOf<Offsets>;
  using Result = ReducerResult<Reducer>;
  constexpr int rank = detail::takes_indices<Kernel>(dimensions<1>) ? 1 : 2;
  expect_kernel_file<Kernel>();
  expect_plain_values<Reducer>();
  static_assert(Offsets::rank == 1 && rank_of<Results> == 1,
                "a segmented reduction's offsets and results must have rank 1");
  static_assert(std::is_integral_v<Offset> && (sizeof(Offset) == 4 || sizeof(Offset) == 8),
                "a segmented reduction's offsets must be integers of 32 or 64 bits");
  static_assert(
      std::is_same_v<ElementOf<Results>, Result>,
      "a segmented reduction's results must hold the reducer's Value, or its result if it has a Signature");
  static_assert(sizeof(typename Reducer::Value) <= 4096,
                "a reduction's Value may take at most 4096 bytes");
  static_assert(
      detail::takes_indices<Kernel>(dimensions<rank>),
      "the kernel must be const, and take a term's yoke::Index, or its segment's and then its own");
  const Segments segments =
      checked_segments(exec, label.c_str(), terms, detail::operand("offsets", offsets),
                       std::is_signed_v<Offset>, from, detail::operand("results", results));
  if (segments.count == 0) return;
  detail::check_parameters<Layout::row_major, HostSide<Kernel>>(
      label.c_str(), Box<rank>{.extents = term_point<rank>(segments.count, terms)});
  detail::submit(exec.backend(), label.c_str(), 0, run_segments<rank, Reducer, Kernel>, segments,
                 reducer, kernel, SegmentResults<Result>(yoke::view(results)));
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace detail

/// Argument-dependent lookup does not search this namespace, so its functions cannot clash with a
/// program's own. Call them as members of `yoke`.
namespace segmented_reductions {
inline namespace YOKE_DETAIL_LAUNCHES {

/// Sets `results(s)` to the reduction of `kernel(i)`, or of `kernel(s, i)`, for i from `offsets(s)`
/// to below `offsets(s + 1)`. The order depends on the segment's length alone. Queued.
///
/// The offsets must not descend, and must lie from 0 to `terms`. `serial` and `cpu` throw if they
/// do not, and `sim` at its next wait; a GPU gives wrong results, but stays within bounds. Also
/// throws unless there is one more offset than results, if those overlap, or if `exec` cannot reach
/// them.
template <std::integral Count, ArrayOrView Offsets, Reducer Operator, class Kernel, Output Results>
void segmented_reduce(const ExecutionSpace& exec, Label label, Count terms, const Offsets& offsets,
                      const Operator& reducer, const Kernel& kernel, Results&& results) {
  detail::submit_segments(exec, label, static_cast<Index>(terms), offsets, reducer, kernel, nullptr,
                          results);
}

/// The same for the terms in the vector `from`, which must not overlap the results.
template <ArrayOrView Offsets, Reducer Operator, ArrayOrView From, Output Results>
void segmented_reduce(const ExecutionSpace& exec, Label label, const Offsets& offsets,
                      const Operator& reducer, const From& from, Results&& results) {
  static_assert(From::rank == 1, "a segmented reduction's terms must have rank 1");
  using Terms = View<const ElementOf<From>, 1, decltype(yoke::view(from))::layout>;
  const detail::Operand terms = detail::operand("from", from);
  detail::submit_segments(exec, label, from.size(), offsets, reducer,
                          detail::ReadElement<Terms>{yoke::view(from)}, &terms, results);
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace segmented_reductions

using namespace segmented_reductions;

}  // namespace yoke

#pragma once

#include "yoke/detail/operand.hpp"

namespace yoke {

namespace detail {

/// `out` has one dimension fewer than x.
template <Real T>
void sum_lines(const ExecutionSpace& exec, int axis, const Operand& x, const Operand& out);

}  // namespace detail

/// Argument-dependent lookup does not search this namespace. Call its functions as members of
/// `yoke`.
namespace axis_sums {

/// Sums x along the dimension `axis`, which `out` lacks. Each element of `out` has the bits that
/// `sum` gives for its line, whatever the layout.
///
/// Queued. Throws, with `out` untouched, for an axis that x lacks, for shapes that do not fit, for
/// arguments that overlap, and for memory that `exec` cannot reach.
template <RealInput X, RealOutput Out>
void sum_along(const ExecutionSpace& exec, int axis, const X& x, Out&& out) {
  detail::expect_same_elements<X, Out>();
  static_assert(detail::rank_of<Out> + 1 == detail::rank_of<X>,
                "sum_along's output must have one dimension fewer than its input");
  detail::sum_lines<ElementOf<X>>(exec, axis, detail::operand("x", x), detail::operand("out", out));
}

}  // namespace axis_sums

using namespace axis_sums;

}  // namespace yoke

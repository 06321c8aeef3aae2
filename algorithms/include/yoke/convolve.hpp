#pragma once

#include <cstdint>

#include "yoke/core/execution_space.hpp"
#include "yoke/detail/operand.hpp"

namespace yoke {

/// What `convolve` finds past the edge of its input.
enum class Boundary : std::uint8_t {
  zero,
  nearest,  ///< The element on the edge.
  wrap,     ///< The other side, as if the input were periodic.
};

namespace detail {

template <Real T>
void convolve(const ExecutionSpace& exec, const Operand& filter, const Operand& x, const Operand& y,
              Boundary boundary);

}  // namespace detail

/// y(i) = Σ filter(a)·x(i + c − a), where c is (the filter's extent − 1) / 2, in one dimension or
/// in each of two. Queued. Throws for an empty filter, if x and y differ in shape, if y overlaps an
/// input, and for memory that `exec` cannot reach.
template <RealInput Filter, RealInput X, RealOutput Y>
void convolve(const ExecutionSpace& exec, const Filter& filter, const X& x, Y&& y,
              Boundary boundary = Boundary::zero) {
  detail::expect_alike<Filter, X, Y>();
  static_assert(X::rank == 1 || X::rank == 2, "convolve takes operands of rank 1 or 2");
  detail::convolve<ElementOf<Y>>(exec, detail::operand("filter", filter), detail::operand("x", x),
                                 detail::operand("y", y), boundary);
}

}  // namespace yoke

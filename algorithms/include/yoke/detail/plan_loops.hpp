#pragma once

#include "yoke/backends/operands.hpp"
#include "yoke/detail/operand.hpp"

namespace yoke::detail {

enum class Order {
  subscripts,  ///< The last subscript is fastest, as a reduction requires.
  memory,      ///< Whichever moves forward through the last operand's memory.
};

/// Drops dimensions of extent 1, and joins neighbours that every operand crosses evenly.
template <int Count>
void merge_dimensions(LoopNest<Count>& nest);

/// Reorders and merges a loop nest's dimensions. Returns where each operand now starts.
template <int Count>
typename LoopNest<Count>::Offsets simplify(LoopNest<Count>& nest, Order order);

/// Sets `nest` to the loops with the fewest dimensions over operands of one shape. Returns the
/// offset of the element at which it starts in each.
template <int Count, class First, class... Rest>
[[gnu::always_inline]] inline typename LoopNest<Count>::Offsets plan_loops(LoopNest<Count>& nest,
                                                                           Order order,
                                                                           const First& first,
                                                                           const Rest&... rest) {
  nest.rank = first.rank;
  detail::set_alone(nest.size, first.size());
  for (int d = 0; d != first.rank; ++d) {
    nest.extents[d] = first.extent(d);
    int operand = 0;
    nest.strides[operand][d] = first.stride(d);
    ((nest.strides[++operand][d] = rest.stride(d)), ...);
  }
  if (first.rank == 1 && nest.contiguous()) return {};
  return detail::simplify(nest, order);
}

}  // namespace yoke::detail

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
void merge_dimensions(Walk<Count>& walk);

/// Reorders and merges a walk's dimensions. Returns where each operand now starts.
template <int Count>
typename Walk<Count>::Offsets simplify(Walk<Count>& walk, Order order);

/// Sets `walk` to the one with the fewest dimensions over operands of one shape. Returns the offset
/// of the element at which it starts in each.
template <int Count, class First, class... Rest>
[[gnu::always_inline]] inline typename Walk<Count>::Offsets plan_walk(Walk<Count>& walk,
                                                                      Order order,
                                                                      const First& first,
                                                                      const Rest&... rest) {
  walk.rank = first.rank;
  walk.size = first.size();
  for (int d = 0; d != first.rank; ++d) {
    walk.extents[d] = first.extent(d);
    int operand = 0;
    walk.strides[operand][d] = first.stride(d);
    ((walk.strides[++operand][d] = rest.stride(d)), ...);
  }
  if (first.rank == 1 && walk.contiguous()) return {};
  return detail::simplify(walk, order);
}

}  // namespace yoke::detail

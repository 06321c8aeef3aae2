#pragma once

// An operand crosses a loop nest if its neighbours in memory lie along another dimension than the
// last, as a transposed matrix's do. Following the loops would then use one element of each cache
// line, so backends go through tiles of those two dimensions.

#include <cstdlib>

#include "yoke/backends/reductions.hpp"
#include "yoke/core/tree.hpp"

namespace yoke::detail {

inline constexpr int no_dimension = -1;

/// The dimension along which an operand's elements are closest, if it is not the last and they
/// share cache lines along it.
template <int Operands>
int crossing_dimension(const LoopNest<Operands>& nest, int operand, Index element_bytes) {
  constexpr Index half_a_line = 32;
  Index closest = smaller(std::abs(nest.inner_stride(operand)), half_a_line / element_bytes + 1);
  int found = no_dimension;
  for (int d = 0; d < nest.rank - 1; ++d) {
    const Index stride = std::abs(nest.strides[operand][d]);
    if (stride == 0 || stride >= closest) continue;
    closest = stride;
    found = d;
  }
  return found;
}

struct Crossing {
  int operand = 0;
  int dimension = no_dimension;

  explicit operator bool() const { return dimension != no_dimension; }
};

/// Among the first `inputs` operands.
template <int Operands>
Crossing first_crossing(const LoopNest<Operands>& nest, int inputs, Index element_bytes) {
  for (int operand = 0; operand < inputs; ++operand) {
    if (const Crossing found{operand, crossing_dimension(nest, operand, element_bytes)})
      return found;
  }
  return {};
}

/// The loops over the corners of tiles, which have `rows` along `dimension` and `columns` along the
/// last. They follow the crossing operand. Two more operands give a corner's row and its column.
template <int Operands>
LoopNest<Operands + 2> tile_corners(const LoopNest<Operands>& nest, int dimension, Index rows,
                                    Index columns) {
  const int last = nest.rank - 1;
  LoopNest<Operands + 2> corners{nest.rank, 1, {}, {}};
  for (int d = 0; d <= last; ++d) {
    const Index step = d == dimension ? rows : (d == last ? columns : 1);
    const int place = d == dimension ? last : d - (d > dimension ? 1 : 0);
    corners.extents[place] = ceil_div(nest.extents[d], step);
    corners.size *= corners.extents[place];
    for (int i = 0; i < Operands; ++i) corners.strides[i][place] = nest.strides[i][d] * step;
  }
  corners.strides[Operands][last] = rows;
  corners.strides[Operands + 1][last - 1] = columns;
  return corners;
}

/// The loops over dimensions [begin, end), of which there may be none.
template <int Operands>
LoopNest<Operands> some_loops(const LoopNest<Operands>& nest, int begin, int end) {
  LoopNest<Operands> part = LoopNest<Operands>::line(1);
  part.rank = larger(end - begin, 1);
  for (int d = begin; d < end; ++d) {
    part.size *= part.extents[d - begin] = nest.extents[d];
    for (int i = 0; i < Operands; ++i) part.strides[i][d - begin] = nest.strides[i][d];
  }
  return part;
}

/// The elements in one step along `dimension`.
template <int Operands>
Index elements_per_step(const LoopNest<Operands>& nest, int dimension) {
  return some_loops(nest, dimension + 1, nest.rank).size;
}

/// The other reductions follow memory, so nothing crosses them.
template <class R, class T = typename R::Element>
inline constexpr bool has_fixed_order =
    !std::is_base_of_v<Min<T>, R> && !std::is_base_of_v<Max<T>, R>;

/// A reduction's crossing, if a cache line's terms belong to many leaves.
template <class T>
Crossing crossing_of(const ReductionJob<T>& job) {
  constexpr Index least_terms = Index{8} * leaf_size;
  const Crossing found = first_crossing(job.nest, 2, sizeof(T));
  const bool is_wide =
      found && job.nest.extents[found.dimension] * elements_per_step(job.nest, found.dimension) >=
                   least_terms;
  return is_wide ? found : Crossing{};
}

/// A reduction sees its terms as rows, which neighbour each other in memory. This is the last
/// dimension that numbers them: the crossing's, or the next if that is too short to fill cache
/// lines and the rows still hold a leaf.
inline int last_row_dimension(const LoopNest<2>& nest, Crossing crossing) {
  constexpr Index enough_rows = 32;
  const int d = crossing.dimension;
  bool continues = nest.extents[d] < enough_rows && elements_per_step(nest, d + 1) >= leaf_size;
  for (const auto& strides : nest.strides) {
    continues = continues && strides[d + 1] == strides[d] * nest.extents[d];
  }
  return continues ? d + 1 : d;
}

}  // namespace yoke::detail

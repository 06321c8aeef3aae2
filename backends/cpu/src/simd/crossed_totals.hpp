#pragma once

#include "yoke/backends/crossing.hpp"

namespace yoke::detail::cpu::YOKE_ISA {

/// Whether `total_crossed_leaves` suits a reduction: its rows are many, long, and neighbours in
/// every operand.
template <class T>
bool has_rows_for_lanes(const ReductionJob<T>& job, Crossing crossing) {
  constexpr Index least_rows = 256 / sizeof(T);
  const LoopNest<2>& nest = job.nest;
  const int d = crossing.dimension;
  return nest.strides[0][d] == 1 && nest.strides[1][d] == 1 && nest.extents[d] >= least_rows &&
         elements_per_step(nest, d) >= leaf_size;
}

/// Sets a number for each leaf: its sum, for `norm2` that of its squares, and for `argmax_abs` its
/// largest magnitude. It is NaN for a leaf that the caller must reduce: one that runs past the last
/// of the rows, or has a term too small to square.
template <class T>
void total_crossed_leaves(const ReductionJob<T>& job, Crossing crossing, int threads, T* totals);

}  // namespace yoke::detail::cpu::YOKE_ISA

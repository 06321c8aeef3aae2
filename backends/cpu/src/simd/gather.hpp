#pragma once

// Copies strided elements into dense rows. They may be floats, doubles, or Words of other sizes.

#include "yoke/backends/operands.hpp"

namespace yoke::detail::cpu::YOKE_ISA {

/// Whether its rows are dense and follow each other.
template <class T>
bool is_one_run(const Matrix<T>& a) {
  return a.column_stride == 1 && (a.rows == 1 || a.row_stride == a.columns);
}

/// The rows at `to` are `pitch` apart. It writes nothing between them. `continues_down` says
/// that the next call takes the rows below, and not the columns to the right.
template <class T>
void gather(const Matrix<const T>& from, T* to, Index pitch, bool continues_down = false);

/// Elements [first, first + count) of a loop nest's operand: where they are if they are neighbours,
/// and else gathered in `buffer`.
template <class T>
const T* dense_run_of(const T* data, const LoopNest<2>& nest, int operand, Index first, Index count,
                      T* buffer) {
  const T* run = buffer;
  nest.for_each_block(
      first, first + count, [&](LoopNest<2>::Offsets at, Index rows, Index columns) {
        const Matrix<const T> block{data + at.of[operand], rows, columns, nest.row_stride(operand),
                                    nest.inner_stride(operand)};
        if (rows * columns == count && is_one_run(block)) {
          run = block.data;
          return;
        }
        gather(block, buffer, columns);
        buffer += rows * columns;
      });
  return run;
}

}  // namespace yoke::detail::cpu::YOKE_ISA

#pragma once

#include "gemm/product.hpp"

namespace yoke::detail::cuda {

/// A panel of 16-bit numbers whose lines are dense and start on packets: the caller's, or a copy.
template <Half In>
class AlignedPanel {
 public:
  AlignedPanel(const Matrix<const In>& panel, WorkspaceBudget& budget)
      : along_k_(panel.lies_by_rows()),
        lines_(along_k_ ? panel : panel.transposed()),
        pitch_(round_up(lines_.columns, alignment)) {
    if (!is_aligned()) copy_ = budget.take(pitch_ * lines_.rows * Index{sizeof(In)});
  }

  /// False if there was no workspace for the copy.
  bool exists() const { return is_aligned() || !copy_.empty(); }

  /// Queues the copy, if there is one.
  Panel<In> prepare(Queue& queue) const {
    Matrix<const In> lines = lines_;
    if (!copy_.empty()) {
      const LoopNest<2> nest{2,
                             lines.rows * lines.columns,
                             {lines.rows, lines.columns},
                             {{lines.row_stride, lines.column_stride}, {pitch_, 1}}};
      const auto* from = reinterpret_cast<const std::byte*>(lines.data);
      copy_with_kernel(queue, {from, copy_.as<std::byte>(), {}, {}, sizeof(In), nest}, 0,
                       nest.size);
      lines = {copy_.as<In>(), lines.rows, lines.columns, pitch_, 1};
    }
    return {along_k_ ? lines : lines.transposed(), along_k_, 0};
  }

 private:
  static constexpr Index alignment = 16 / sizeof(In);

  bool is_aligned() const {
    return lines_.column_stride == 1 && lines_.row_stride > 0 &&
           lines_.row_stride % alignment == 0 &&
           reinterpret_cast<std::uintptr_t>(lines_.data) % (alignment * sizeof(In)) == 0;
  }

  bool along_k_;
  Matrix<const In> lines_;
  Index pitch_;
  Allocation copy_;
};

}  // namespace yoke::detail::cuda

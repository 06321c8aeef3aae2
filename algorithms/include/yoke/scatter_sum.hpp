#pragma once

// Sums into the cells of an array from any thread of a kernel, with the same bits in any order.

#include "yoke/core/float_mode.hpp"
#include "yoke/detail/checks.hpp"
#include "yoke/detail/scatter.hpp"

namespace yoke {

/// What a kernel captures of a ScatterSum: `into(i, j) += term`. It does not keep the sums alive.
template <Real T, int Rank = 1, Layout L = Layout::row_major>
class ScatterView {
 public:
  /// A cell, which can be added to but not read.
  class Cell {
   public:
    YOKE_FUNCTION void operator+=(T term) const { terms_.add(sum_, term); }
    YOKE_FUNCTION void operator-=(T term) const { terms_.add(sum_, -term); }

   private:
    friend ScatterView;

    YOKE_FUNCTION Cell(const detail::ScatterTerms& terms, detail::FixedSum* sum)
        : terms_(terms), sum_(sum) {}

    const detail::ScatterTerms& terms_;
    detail::FixedSum* sum_;
  };

  /// A view of nothing.
  ScatterView() = default;

  /// For yoke's own use.
  explicit ScatterView(const detail::Scatter& scatter) : terms_(scatter.terms()) {
    const auto cells = detail::strided_view<detail::FixedSum, Rank>(scatter.cells());
    cells_ = {detail::Unchecked{}, cells.data(), cells.extents(), cells.strides(),
              cells.location()};
  }

  /// The subscripts are checked as a View's are.
  template <std::integral... Integers, bool Checked = detail::checks_views>
  YOKE_FUNCTION Cell operator()(Integers... subscripts) const {
    return {terms_, &cells_(subscripts...)};
  }

  YOKE_FUNCTION Index extent(int dimension) const { return cells_.extent(dimension); }
  YOKE_FUNCTION const Extents<Rank>& extents() const { return cells_.extents(); }

 private:
  View<detail::FixedSum, Rank, L> cells_;
  detail::ScatterTerms terms_{};
};

namespace detail {

template <class T, int Rank, class Sums>
Operand sums_operand(Sums& sums) {
  static_assert(std::is_same_v<ElementOf<Sums>, T> && rank_of<Sums> == Rank,
                "the sums must go to an array of the ScatterSum's element type and rank");
  return detail::operand("sums", sums);
}

}  // namespace detail

/// An array of sums, which start at zero. Each term is rounded to 2^−64 of `largest_term` or finer,
/// a cell takes 2^30 terms, and its total is rounded once. A term that is larger than that or not
/// finite is dropped, and is an error by the space's next wait at the latest. It is move-only.
template <Real T, int Rank = 1, Layout L = Layout::row_major>
class ScatterSum {
  static_assert(Rank >= 1, "a ScatterSum has rank 1 or more; for one sum, reduce with ExactSum");
  static_assert(L != Layout::strided, "a ScatterSum is row-major or column-major");

 public:
  /// The label appears in errors. Throws unless `largest_term` is finite and not negative, for a
  /// bad size, or when memory runs out.
  ScatterSum(const ExecutionSpace& exec, const Extents<Rank>& extents, T largest_term,
             const std::string& label = {})
      : scatter_(exec, Rank, extents.data(), L, detail::nearest<double>(largest_term), label) {}

  /// It serves until the ScatterSum is destroyed, across any number of kernels and collections.
  ScatterView<T, Rank, L> view() & { return ScatterView<T, Rank, L>(scatter_); }

  Extents<Rank> extents() const { return ScatterView<T, Rank, L>(scatter_).extents(); }

  /// Sets `sums`, of any layout, to the totals, and starts again from zero. Queued. Throws, and
  /// keeps the totals, if its shape differs or if the space cannot reach it.
  template <Output Sums>
  void collect(Sums&& sums) {
    const detail::Operand output = detail::sums_operand<T, Rank>(sums);
    scatter_.check_output(output);
    scatter_.collect<T>(output);
  }

 private:
  detail::Scatter scatter_;
};

}  // namespace yoke

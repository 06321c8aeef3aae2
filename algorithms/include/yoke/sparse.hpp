#pragma once

#include <concepts>
#include <cstdint>

#include "yoke/core/execution_space.hpp"
#include "yoke/detail/operand.hpp"

namespace yoke {

/// The types in which a sparse matrix stores positions.
template <class Position>
concept SparseIndex = std::same_as<Position, std::int32_t> || std::same_as<Position, std::int64_t>;

namespace detail {

struct CsrOperands {
  Extents<2> extents;
  Operand row_starts;
  Operand columns;
  Operand values;
  Index first = 0;  ///< What positions count from: 1 in Fortran.
};

template <SparseIndex Position>
void check_csr(const ExecutionSpace& exec, const CsrOperands& a);

template <Real T, SparseIndex Position>
void spmv(const ExecutionSpace& exec, const ScalarOperand<T>& alpha, const CsrOperands& a,
          const Operand& x, const ScalarOperand<T>& beta, const Operand& y);

}  // namespace detail

/// A view of a sparse matrix in compressed rows. Row r has the entries from `row_starts(r)` up to
/// `row_starts(r + 1)`. Columns count from 0, may come in any order, and may repeat.
template <Real T, SparseIndex Position = std::int32_t>
class CsrMatrix {
 public:
  /// Checks the structure on `exec`, and waits. Throws, naming the first bad element, if it is not
  /// a matrix of these extents. The values may change later, but the structure may not.
  template <Viewable Starts, Viewable Columns, Viewable Entries>
  CsrMatrix(const ExecutionSpace& exec, const Extents<2>& extents, Starts&& row_starts,
            Columns&& columns, Entries&& values)
      : extents_(extents),
        row_starts_(yoke::view(row_starts)),
        columns_(yoke::view(columns)),
        values_(yoke::view(values)) {
    detail::check_csr<Position>(exec, operands());
  }

  Index extent(int dimension) const { return extents_[dimension]; }
  View<const Position> row_starts() const { return row_starts_; }
  View<const Position> columns() const { return columns_; }
  View<const T> values() const { return values_; }

  /// For yoke's own use.
  detail::CsrOperands operands() const {
    return {extents_, detail::operand("row_starts", row_starts_),
            detail::operand("columns", columns_), detail::operand("values", values_)};
  }

 private:
  Extents<2> extents_;
  View<const Position> row_starts_;
  View<const Position> columns_;
  View<const T> values_;
};

template <class Starts, class Columns, class Entries>
CsrMatrix(const ExecutionSpace&, const Extents<2>&, Starts&&, Columns&&, Entries&&)
    -> CsrMatrix<ElementOf<Entries>, ElementOf<Columns>>;

/// y = alpha·A·x + beta·y, with the rules and the errors of `gemv`. Queued.
template <ScalarInput Alpha, class T, class Position, RealInput X, ScalarInput Beta, RealOutput Y>
void spmv(const ExecutionSpace& exec, const Alpha& alpha, const CsrMatrix<T, Position>& a,
          const X& x, const Beta& beta, Y&& y) {
  detail::expect_alike<View<T>, X, Y>();
  detail::spmv<T, Position>(exec, detail::named_scalar<T>("alpha", alpha), a.operands(),
                            detail::operand("x", x), detail::named_scalar<T>("beta", beta),
                            detail::operand("y", y));
}

/// y = A·x.
template <class T, class Position, RealInput X, RealOutput Y>
void spmv(const ExecutionSpace& exec, const CsrMatrix<T, Position>& a, const X& x, Y&& y) {
  yoke::spmv(exec, 1, a, x, 0, y);
}

}  // namespace yoke

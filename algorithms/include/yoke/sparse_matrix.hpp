#pragma once

// A sparse matrix that owns its entries, and keeps them as suits its backend.

#include <memory>

#include "yoke/detail/index_vector.hpp"
#include "yoke/sparse.hpp"

namespace yoke {

/// A matrix in compressed rows, as `SparseMatrix::to_csr` gives it.
template <Real T>
struct CsrArrays {
  Array<Index> row_starts;
  Array<Index> columns;
  Array<T> values;
};

namespace detail {

template <Real T>
struct SparseStorage;

/// What compiled code does with a SparseMatrix. Each throws for a null storage.
template <Real T>
struct Sparse {
  using Owner = std::shared_ptr<SparseStorage<T>>;

  static Owner from_csr(const ExecutionSpace& exec, const CsrOperands& csr);
  static Owner from_triplets(const ExecutionSpace& exec, const Extents<2>& extents,
                             const IndexOperand& row_of, const IndexOperand& column_of,
                             const Operand& values);
  static Extents<2> extents(const Owner& a);
  static Index entries(const Owner& a);
  static Index bytes(const Owner& a);
  static void used_on(const Owner& a, const ExecutionSpace& other);
  static void set_values(const ExecutionSpace& exec, const Owner& owner, const Operand& values);
  static CsrArrays<T> to_csr(const ExecutionSpace& exec, const Owner& owner);
  static void multiply(const ExecutionSpace& exec, const ScalarOperand<T>& alpha,
                       const Owner& owner, const Operand& x, const ScalarOperand<T>& beta,
                       const Operand& y);
};

template <class T, ArrayOrView A>
Operand vector_operand(const char* name, const A& source) {
  expect_alike<View<T>, A>();
  return detail::operand(name, source);
}

}  // namespace detail

/// It lives in the memory of the space that made it, and is move-only. It may have up to 2^31 − 1
/// rows and as many columns.
template <Real T>
class SparseMatrix {
 public:
  using Element = T;

  /// Copies the matrix, with each row's entries in their order, repeats included. Waits. Throws if
  /// `exec` cannot reach it.
  template <class Position>
  SparseMatrix(const ExecutionSpace& exec, const CsrMatrix<T, Position>& csr)
      : storage_(Compiled::from_csr(exec, csr.operands())) {}

  /// Puts `values(i)` at row `row_of(i)` and column `column_of(i)`, which count from 0. The values
  /// of one place are added in the order given, and a row's entries go by ascending column. Waits.
  /// Throws, naming the first, for a place outside the matrix, and if `exec` cannot reach a vector.
  template <ArrayOrView Rows, ArrayOrView Columns, ArrayOrView Values>
  SparseMatrix(const ExecutionSpace& exec, const Extents<2>& extents, const Rows& row_of,
               const Columns& column_of, const Values& values)
      : storage_(Compiled::from_triplets(exec, extents, detail::index_operand("row_of", row_of),
                                         detail::index_operand("column_of", column_of),
                                         detail::vector_operand<T>("values", values))) {}

  /// For yoke's own use.
  explicit SparseMatrix(typename detail::Sparse<T>::Owner storage) : storage_(std::move(storage)) {}

  SparseMatrix(SparseMatrix&&) noexcept = default;
  SparseMatrix& operator=(SparseMatrix&&) noexcept = default;
  SparseMatrix(const SparseMatrix&) = delete;
  SparseMatrix& operator=(const SparseMatrix&) = delete;
  ~SparseMatrix() = default;

  Index rows() const { return Compiled::extents(storage_)[0]; }
  Index columns() const { return Compiled::extents(storage_)[1]; }

  /// Those that are stored, zeros included.
  Index entries() const { return Compiled::entries(storage_); }

  /// The memory that it holds.
  Index bytes() const { return Compiled::bytes(storage_); }

  /// Replaces the values and keeps the pattern. They come in the order of the CSR or the triplets
  /// that made the matrix, and for one from a file in that of `to_csr`. Queued. Throws, with
  /// nothing changed, if their count is another, or if `exec` cannot reach them or the matrix.
  template <ArrayOrView Values>
  void set_values(const ExecutionSpace& exec, const Values& values) {
    Compiled::set_values(exec, storage_, detail::vector_operand<T>("values", values));
  }

  /// A copy in `exec`'s memory. Queued.
  CsrArrays<T> to_csr(const ExecutionSpace& exec) const { return Compiled::to_csr(exec, storage_); }

  /// As `Array::used_on`.
  void used_on(const ExecutionSpace& other) const { Compiled::used_on(storage_, other); }

  /// For yoke's own use.
  const typename detail::Sparse<T>::Owner& storage() const { return storage_; }

 private:
  using Compiled = detail::Sparse<T>;

  typename Compiled::Owner storage_;
};

template <class Rows, class Columns, class Values>
SparseMatrix(const ExecutionSpace&, const Extents<2>&, const Rows&, const Columns&, const Values&)
    -> SparseMatrix<ElementOf<Values>>;

/// y = alpha·A·x + beta·y, with the rules and the errors of `gemv`. Queued.
template <ScalarInput Alpha, class T, RealInput X, ScalarInput Beta, RealOutput Y>
void spmv(const ExecutionSpace& exec, const Alpha& alpha, const SparseMatrix<T>& a, const X& x,
          const Beta& beta, Y&& y) {
  detail::Sparse<T>::multiply(
      exec, detail::named_scalar<T>("alpha", alpha), a.storage(), detail::vector_operand<T>("x", x),
      detail::named_scalar<T>("beta", beta), detail::vector_operand<T>("y", y));
}

/// y = A·x.
template <class T, RealInput X, RealOutput Y>
void spmv(const ExecutionSpace& exec, const SparseMatrix<T>& a, const X& x, Y&& y) {
  yoke::spmv(exec, 1, a, x, 0, y);
}

}  // namespace yoke

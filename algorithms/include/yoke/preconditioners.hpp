#pragma once

// Preconditioners for the solvers. Each is a callable `(from, to)` that queues its work on the
// space that made it. A constructor waits, and throws for a matrix that is not square. It takes the
// matrix's values as they are then, so make a new preconditioner after `set_values`.

#include "yoke/detail/callback.hpp"
#include "yoke/mirror.hpp"
#include "yoke/sparse_matrix.hpp"

namespace yoke::solvers {

/// Divides by A's diagonal.
template <Real T>
class Jacobi {
 public:
  /// Throws, naming the row, if an element of the diagonal has no finite inverse.
  Jacobi(const ExecutionSpace& exec, const SparseMatrix<T>& a);

  /// The same for an operator with this diagonal.
  template <RealInput Diagonal>
  Jacobi(const ExecutionSpace& exec, const Diagonal& diagonal)
      : exec_(exec), inverse_(yoke::to_space(exec, diagonal)) {
    invert();
  }

  void operator()(View<const T> from, View<T> to) const;

 private:
  void invert();

  ExecutionSpace exec_;
  Array<T> inverse_;
};

template <RealInput Diagonal>
Jacobi(const ExecutionSpace&, const Diagonal&) -> Jacobi<ElementOf<Diagonal>>;

/// Solves with the square blocks on A's diagonal, such as those of a node's unknowns.
template <Real T>
class BlockJacobi {
 public:
  /// A block has from 1 to 32 rows, and the last may have fewer. Throws, naming its rows, if one is
  /// singular.
  BlockJacobi(const ExecutionSpace& exec, const SparseMatrix<T>& a, int block_rows);

  void operator()(View<const T> from, View<T> to) const;

 private:
  ExecutionSpace exec_;
  Index rows_;
  Array<T, 2> inverses_;  // (j, row) is the element in column j of the row's block.
};

/// A polynomial in A over its diagonal, for a symmetric definite A. It takes `degree` products, and
/// has no dot product. It is tuned to the eigenvalues from a thirtieth of the largest up.
template <Real T>
class Chebyshev {
 public:
  static constexpr int usual_degree = 3;

  /// Bounds the eigenvalues by Gershgorin's circles. It shares the matrix, and keeps that alive.
  /// Throws as Jacobi does, and unless the degree is from 1 to 100.
  Chebyshev(const ExecutionSpace& exec, const SparseMatrix<T>& a, int degree = usual_degree);

  /// For an operator, which it copies. No eigenvalue of A over its diagonal may exceed `largest`.
  Chebyshev(const ExecutionSpace& exec, detail::Callback<void(View<const T>, View<T>)> multiply,
            Jacobi<T> diagonal, double largest, int degree = usual_degree);

  void operator()(View<const T> from, View<T> to) const;

 private:
  ExecutionSpace exec_;
  detail::Callback<void(View<const T>, View<T>)> multiply_;
  Jacobi<T> diagonal_;
  double largest_;
  int degree_;
};

template <class F, class T, class... Numbers>
Chebyshev(const ExecutionSpace&, F, Jacobi<T>, Numbers...) -> Chebyshev<T>;

}  // namespace yoke::solvers

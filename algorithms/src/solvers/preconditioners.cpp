#include "yoke/preconditioners.hpp"

#include <cmath>

#include "../sparse/storage.hpp"
#include "yoke/parallel_for.hpp"
#include "yoke/reductions.hpp"
#include "yoke/solve_batched.hpp"
#include "yoke/vector.hpp"

namespace yoke::detail {
namespace {

template <class T>
CsrArrays<T> square_rows(const ExecutionSpace& exec, const char* name, const SparseMatrix<T>& a) {
  reachable_storage(exec, name, a.storage());
  exec.backend().refuse_while_recording(name, "a call that waits");
  if (a.rows() != a.columns())
    fail(name, ": A is ", a.rows(), "x", a.columns(), "; it must be square");
  return a.to_csr(exec);
}

/// The blocks on the diagonal. The identity fills the last one up.
template <class T>
Array<T, 3> diagonal_blocks(const ExecutionSpace& exec, const char* name, const CsrArrays<T>& csr,
                            Index size) {
  const Index rows = csr.row_starts.size() - 1;
  Array<T, 3> result(exec, {ceil_div(rows, size), size, size}, name);
  T* const blocks = result.data();
  const Index* const starts = csr.row_starts.data();
  const Index* const columns = csr.columns.data();
  const T* const values = csr.values.data();
  parallel_for(exec, name, round_up(rows, size), YOKE_KERNEL((Index row) {
                 const Index first = row - row % size;
                 if (row >= rows) {
                   blocks[row * size + row - first] = 1;
                   return;
                 }
                 for (Index e = starts[row]; e < starts[row + 1]; ++e) {
                   const Index j = columns[e] - first;
                   if (j >= 0 && j < size) blocks[row * size + j] += values[e];
                 }
               }));
  return result;
}

template <class T>
Array<T> diagonal_of(const ExecutionSpace& exec, const char* name, const SparseMatrix<T>& a) {
  const Array<T, 3> blocks = diagonal_blocks(exec, name, square_rows(exec, name, a), 1);
  return yoke::to_space(exec, slice(blocks, all, 0, 0));
}

template <class T>
void invert_elements(const ExecutionSpace& exec, View<const T> from, View<T> to) {
  parallel_for(exec, "Jacobi", to.size(), YOKE_KERNEL((Index i) {
                 // Infinity's inverse would pass for a good one.
                 to(i) = magnitude(from(i)) < highest<T> ? 1 / from(i) : from(i);
               }));
}

/// The index of a NaN or an infinity, or -1.
template <ArrayOrView A>
Index find_not_finite(const ExecutionSpace& exec, const A& values) {
  return std::isfinite(yoke::norm_max(exec, values)) ? -1 : yoke::argmax_abs(exec, values);
}

/// Leaves infinities in the place of a singular block.
template <class T>
void store_column(const ExecutionSpace& exec, View<const T, 2> solutions, View<const int> status,
                  View<T> column) {
  const Index size = solutions.extent(1);
  parallel_for(exec, "BlockJacobi", column.size(), YOKE_KERNEL((Index row) {
                 column(row) = status(row / size) == 0 ? solutions.data()[row] : highest<T>;
               }));
}

template <class T>
void multiply_blocks(const ExecutionSpace& exec, View<const T, 2> inverses, View<const T> from,
                     View<T> to) {
  // Rows fit 32 bits, in which a division is quick.
  const auto size = static_cast<unsigned>(inverses.extent(0));
  const auto rows = static_cast<unsigned>(to.size());
  parallel_for(exec, "BlockJacobi", rows, YOKE_KERNEL((unsigned row) {
                 const unsigned first = row - row % size;
                 T sum = 0;
                 for (unsigned j = 0; j < smaller(size, rows - first); ++j)
                   sum = yoke::fma(inverses(j, row), from(first + j), sum);
                 to(row) = sum;
               }));
}

/// The largest sum of a row's magnitudes, over that of its diagonal.
template <class T>
T gershgorin_bound(const ExecutionSpace& exec, const SparseMatrix<T>& a,
                   const solvers::Jacobi<T>& diagonal) {
  const CsrArrays<T> csr = a.to_csr(exec);
  Array<T> result(uninitialized, exec, {a.rows()}, "Chebyshev");
  T* const sums = result.data();
  const Index* const starts = csr.row_starts.data();
  const T* const values = csr.values.data();
  parallel_for(exec, "Chebyshev", a.rows(), YOKE_KERNEL((Index row) {
                 T sum = 0;
                 for (Index e = starts[row]; e < starts[row + 1]; ++e) sum += magnitude(values[e]);
                 sums[row] = sum;
               }));
  diagonal(result.view(), result.view());
  return a.rows() == 0 ? 1 : yoke::norm_max(exec, result);
}

template <class T>
void check_vectors(const ExecutionSpace& exec, const char* name, Index rows,
                   const View<const T>& from, const View<T>& to) {
  if (from.size() != rows || to.size() != rows) {
    fail(name, ": it was made for ", rows, " rows, but the vectors have ", from.size(), " and ",
         to.size(), " elements");
  }
  const Checks checks(exec, name);
  checks.reachable(named("from", from));
  checks.reachable(named("to", to));
}

void check_polynomial(double largest, int degree) {
  constexpr int most_degree = 100;
  if (degree < 1 || degree > most_degree)
    fail("Chebyshev: the degree is ", degree, "; it must be from 1 to ", most_degree);
  if (!std::isfinite(largest) || largest <= 0) {
    fail("Chebyshev: the bound of the eigenvalues is ", largest,
         "; it must be positive and finite");
  }
}

}  // namespace
}  // namespace yoke::detail

namespace yoke::solvers {

template <Real T>
Jacobi<T>::Jacobi(const ExecutionSpace& exec, const SparseMatrix<T>& a)
    : exec_(exec), inverse_(detail::diagonal_of(exec, "Jacobi", a)) {
  invert();
}

template <Real T>
void Jacobi<T>::invert() {
  const Array<T> diagonal = std::move(inverse_);
  inverse_ = Array<T>(uninitialized, exec_, diagonal.extents(), "Jacobi");
  detail::invert_elements(exec_, diagonal.view(), inverse_.view());
  if (const Index row = detail::find_not_finite(exec_, inverse_); row >= 0) {
    detail::fail("Jacobi: the diagonal is ", detail::element_of(exec_, diagonal, row), " in row ",
                 row, ", counted from 0, so nothing can be divided by it");
  }
}

template <Real T>
void Jacobi<T>::operator()(View<const T> from, View<T> to) const {
  detail::check_vectors(exec_, "Jacobi", inverse_.size(), from, to);
  yoke::multiply(exec_, inverse_, from, to);
}

template <Real T>
BlockJacobi<T>::BlockJacobi(const ExecutionSpace& exec, const SparseMatrix<T>& a, int block_rows)
    : exec_(exec), rows_(a.rows()) {
  constexpr const char* name = "BlockJacobi";
  if (block_rows < 1 || block_rows > detail::most_small_unknowns) {
    detail::fail(name, ": block_rows is ", block_rows, "; it must be from 1 to ",
                 detail::most_small_unknowns);
  }
  const Array<T, 3> blocks =
      detail::diagonal_blocks(exec, name, detail::square_rows(exec, name, a), block_rows);
  inverses_ = Array<T, 2>(uninitialized, exec, {block_rows, rows_}, name);
  Array<T, 3> factors(uninitialized, exec, blocks.extents(), name);
  Array<T, 2> sides(uninitialized, exec, {blocks.extent(0), block_rows}, name);
  Array<int> status(uninitialized, exec, {blocks.extent(0)}, name);
  for (int j = 0; j < block_rows; ++j) {
    yoke::copy(exec, blocks, factors);
    yoke::fill(exec, 0, sides);
    yoke::fill(exec, 1, slice(sides, all, j));
    yoke::solve_batched(exec, factors, sides, status);
    detail::store_column<T>(exec, sides.view(), status.view(), slice(inverses_, j, all));
  }
  if (const Index bad = detail::find_not_finite(exec, transposed(inverses_)); bad >= 0) {
    const Index first = bad / block_rows / block_rows * block_rows;
    detail::fail(name, ": the block of rows ", first, " to ",
                 detail::smaller(first + block_rows, rows_) - 1,
                 ", counted from 0, is singular or not finite");
  }
}

template <Real T>
void BlockJacobi<T>::operator()(View<const T> from, View<T> to) const {
  detail::check_vectors(exec_, "BlockJacobi", rows_, from, to);
  const detail::Checks checks(exec_, "BlockJacobi");
  checks.reachable(detail::named("the preconditioner", inverses_));
  checks.separate_input(detail::named("from", from), detail::named("to", to));
  detail::multiply_blocks(exec_, inverses_.view(), from, to);
}

template <Real T>
Chebyshev<T>::Chebyshev(const ExecutionSpace& exec, const SparseMatrix<T>& a, int degree)
    : exec_(exec),
      multiply_([exec, shared = SparseMatrix<T>(a.storage())](View<const T> from, View<T> to) {
        yoke::spmv(exec, shared, from, to);
      }),
      diagonal_(exec, a),
      largest_(detail::gershgorin_bound(exec, a, diagonal_)),
      degree_(degree) {
  detail::check_polynomial(largest_, degree);
}

template <Real T>
Chebyshev<T>::Chebyshev(const ExecutionSpace& exec,
                        detail::Callback<void(View<const T>, View<T>)> multiply, Jacobi<T> diagonal,
                        double largest, int degree)
    : exec_(exec),
      multiply_(std::move(multiply)),
      diagonal_(std::move(diagonal)),
      largest_(largest),
      degree_(degree) {
  if (!multiply_) detail::fail("Chebyshev: the operator is empty");
  detail::check_polynomial(largest, degree);
}

/// Chebyshev's iteration from zero: algorithm 12.1 of Saad's "Iterative Methods for Sparse Linear
/// Systems".
template <Real T>
void Chebyshev<T>::operator()(View<const T> from, View<T> to) const {
  constexpr double spread = 30;
  const detail::DefaultFloatMode mode;
  const double centre = largest_ * (1 + 1 / spread) / 2;
  const double radius = largest_ - centre;
  Array<T> residual(uninitialized, exec_, from.extents(), "Chebyshev");
  Array<T> step(uninitialized, exec_, from.extents(), "Chebyshev");
  Array<T> product(uninitialized, exec_, from.extents(), "Chebyshev");
  diagonal_(from, residual.view());
  yoke::axpby(exec_, 1 / centre, residual, 0, step);
  yoke::copy(exec_, step, to);
  double rho = radius / centre;
  for (int i = 0; i < degree_; ++i) {
    multiply_(step.view(), product.view());
    diagonal_(product.view(), product.view());
    yoke::axpy(exec_, -1, product, residual);
    const double next = 1 / (2 * centre / radius - rho);
    yoke::axpby(exec_, 2 * next / radius, residual, next * rho, step);
    yoke::axpy(exec_, 1, step, to);
    rho = next;
  }
}

#define YOKE_PRECONDITIONERS(T, ...) \
  template class Jacobi<T>;          \
  template class BlockJacobi<T>;     \
  template class Chebyshev<T>;
YOKE_DETAIL_FOR_EACH_REAL(YOKE_PRECONDITIONERS)

}  // namespace yoke::solvers

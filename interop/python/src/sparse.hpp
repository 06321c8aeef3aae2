#pragma once

#include <variant>

#include "call.hpp"
#include "yoke/sparse_matrix.hpp"

namespace yoke::detail::python {

/// A yoke.SparseMatrix.
struct AnySparse {
  ExecutionSpace exec;  ///< Waits for each use of the matrix that is queued elsewhere.
  std::variant<SparseMatrix<float>, SparseMatrix<double>> matrix;

  /// From SciPy's or CuPy's, of any format.
  static AnySparse from_foreign(Exec exec, nb::handle matrix);

  ElementType type() const {
    return matrix.index() == 0 ? element_type<float> : element_type<double>;
  }

  Extents<2> extents() const {
    return std::visit([](const auto& a) { return Extents<2>(a.rows(), a.columns()); }, matrix);
  }

  /// Calls `work(matrix)` for it to queue work on `other`, and orders the two queues.
  template <class Work>
  void use_on(Exec other, const Work& work) const {
    const bool orders = other != exec && !exec.backend().is_synchronous();
    if (orders) other.wait_for(exec);
    try {
      std::visit(work, matrix);
    } catch (...) {
      if (orders) exec.wait_for(other);
      throw;
    }
    if (orders) exec.wait_for(other);
  }
};

}  // namespace yoke::detail::python

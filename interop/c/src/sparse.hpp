#pragma once

#include <variant>

#include "call.hpp"
#include "yoke/sparse_matrix.hpp"

struct yoke_sparse {  // NOLINT(readability-identifier-naming)
  std::variant<yoke::SparseMatrix<float>, yoke::SparseMatrix<double>> matrix;

  yoke_type type() const { return matrix.index() == 0 ? YOKE_F32 : YOKE_F64; }
};

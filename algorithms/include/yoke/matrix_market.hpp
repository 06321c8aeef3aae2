#pragma once

// Sparse matrices in NIST's Matrix Market text format.

#include <string>

#include "yoke/sparse_matrix.hpp"

namespace yoke {

/// Argument-dependent lookup does not search this namespace. Call its functions as members of
/// `yoke`.
namespace matrix_files {

/// Reads a file or a pipe: coordinate or array; real, integer or pattern; general, symmetric or
/// skew-symmetric. It mirrors a triangle, and adds repeated entries. Waits. Throws, naming the
/// line, for anything else.
template <Real T>
SparseMatrix<T> read_matrix_market(const ExecutionSpace& exec, const std::string& path);

/// Writes the coordinate real general form, with the fewest digits that read back as the same bits.
/// Waits. Throws if it cannot, and an earlier file of that name is then unchanged.
template <Real T>
void write_matrix_market(const ExecutionSpace& exec, const SparseMatrix<T>& a,
                         const std::string& path);

}  // namespace matrix_files

using namespace matrix_files;

}  // namespace yoke

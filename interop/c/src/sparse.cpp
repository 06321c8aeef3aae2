// Sparse matrices of both kinds. `Scalar` is a double, or a yoke_view of one.

#include "sparse.hpp"

#include "yoke/matrix_market.hpp"

struct yoke_csr {  // NOLINT(readability-identifier-naming)
  yoke::detail::CsrOperands operands;
  yoke_type position_type;
  yoke_type value_type;
};

namespace yoke::detail::c {
namespace {

template <class Scalar>
yoke_status multiply_sparse(const yoke_space* space, const Scalar& alpha, const yoke_csr* matrix,
                            const yoke_view& x, const Scalar& beta, const yoke_view& y) {
  return guarded("spmv", [&](const Call& call) {
    const yoke_csr& a = call.required("A", matrix);
    const Operand input = call.operand("x", x, a.value_type, 1);
    const Operand output = call.operand("y", y, a.value_type, 1);
    call.with_real("x", x, [&]<class T>(T) {
      const auto run =
          a.position_type == YOKE_I32 ? &spmv<T, std::int32_t> : &spmv<T, std::int64_t>;
      run(call.exec(space), call.scalar<T>("alpha", alpha), a.operands, input,
          call.scalar<T>("beta", beta), output);
    });
  });
}

Operand dense_vector(const Call& call, const char* name, const yoke_view& view, yoke_type type) {
  Operand result = call.operand(name, view, type, 1);
  if (result.size() > 1 && result.strides[0] != 1) {
    call.refuse(name, " has stride ", result.strides[0], "; it must be contiguous");
  }
  result.label = "";  // The matrix may outlive the text.
  return result;
}

template <class Scalar>
yoke_status multiply_owned(const yoke_space* space, const Scalar& alpha, const yoke_sparse* matrix,
                           const yoke_view& x, const Scalar& beta, const yoke_view& y) {
  return guarded("spmv", [&](const Call& call) {
    std::visit(
        [&]<class T>(const SparseMatrix<T>& a) {
          Sparse<T>::multiply(call.exec(space), call.scalar<T>("alpha", alpha), a.storage(),
                              call.operand("x", x, matrix->type(), 1), call.scalar<T>("beta", beta),
                              call.operand("y", y, matrix->type(), 1));
        },
        call.required("A", matrix).matrix);
  });
}

/// `make(call, T{})` gives a SparseMatrix of floats or doubles, as `type` says.
template <class Make>
yoke_status make_sparse(const char* operation, yoke_type type, yoke_sparse** matrix,
                        const Make& make) {
  return guarded(operation, [&](const Call& call) {
    yoke_sparse*& result = call.required("the result", matrix);
    yoke_view values{};
    values.type = type;
    call.with_real("values", values,
                   [&](auto real) { result = new yoke_sparse{make(call, real)}; });
  });
}

template <class Get>
Index size_of(const yoke_sparse* matrix, const Get& get) {
  return matrix == nullptr ? 0 : std::visit(get, matrix->matrix);
}

}  // namespace

extern "C" {

yoke_status yoke_csr_create(const yoke_space* space, int64_t rows, int64_t columns,
                            yoke_view row_starts, yoke_view column_indices, yoke_view values,
                            int first, yoke_csr** matrix) {
  return guarded("CsrMatrix", [&](const Call& call) {
    yoke_csr*& result = call.required("the result", matrix);
    const yoke_type positions = row_starts.type;
    if (positions != YOKE_I32 && positions != YOKE_I64) {
      call.refuse_type("row_starts", positions, "YOKE_I32 or YOKE_I64");
    }
    if (first != 0 && first != 1) call.refuse("first is ", first, "; positions count from 0 or 1");
    call.with_real("values", values, [&](auto) {
      const CsrOperands operands{{rows, columns},
                                 dense_vector(call, "row_starts", row_starts, positions),
                                 dense_vector(call, "columns", column_indices, positions),
                                 dense_vector(call, "values", values, values.type),
                                 first};
      const auto check = positions == YOKE_I32 ? check_csr<std::int32_t> : check_csr<std::int64_t>;
      check(call.exec(space), operands);
      result = new yoke_csr{operands, positions, values.type};
    });
  });
}

void yoke_csr_free(yoke_csr* matrix) { delete matrix; }

yoke_status yoke_spmv(const yoke_space* space, double alpha, const yoke_csr* a, yoke_view x,
                      double beta, yoke_view y) {
  return multiply_sparse(space, alpha, a, x, beta, y);
}

yoke_status yoke_spmv_indirect(const yoke_space* space, yoke_view alpha, const yoke_csr* a,
                               yoke_view x, yoke_view beta, yoke_view y) {
  return multiply_sparse(space, alpha, a, x, beta, y);
}

yoke_status yoke_sparse_from_csr(const yoke_space* space, const yoke_csr* csr,
                                 yoke_sparse** matrix) {
  return make_sparse("SparseMatrix", csr != nullptr ? csr->value_type : YOKE_F64, matrix,
                     [&]<class T>(const Call& call, T) {
                       return SparseMatrix<T>(Sparse<T>::from_csr(
                           call.exec(space), call.required("csr", csr).operands));
                     });
}

yoke_status yoke_sparse_from_triplets(const yoke_space* space, int64_t rows, int64_t columns,
                                      yoke_view row_of, yoke_view column_of, yoke_view values,
                                      int first, yoke_sparse** matrix) {
  return make_sparse("SparseMatrix", values.type, matrix, [&]<class T>(const Call& call, T) {
    return SparseMatrix<T>(Sparse<T>::from_triplets(
        call.exec(space), {rows, columns}, call.indices("row_of", row_of, first),
        call.indices("column_of", column_of, first),
        call.operand("values", values, values.type, 1)));
  });
}

yoke_status yoke_read_matrix_market(const yoke_space* space, const char* path, yoke_type type,
                                    yoke_sparse** matrix) {
  return make_sparse("read_matrix_market", type, matrix, [&]<class T>(const Call& call, T) {
    return read_matrix_market<T>(call.exec(space), &call.required("the path", path));
  });
}

yoke_status yoke_write_matrix_market(const yoke_space* space, const yoke_sparse* matrix,
                                     const char* path) {
  return guarded("write_matrix_market", [&](const Call& call) {
    std::visit(
        [&](const auto& a) {
          write_matrix_market(call.exec(space), a, &call.required("the path", path));
        },
        call.required("A", matrix).matrix);
  });
}

void yoke_sparse_free(yoke_sparse* matrix) { delete matrix; }

int64_t yoke_sparse_rows(const yoke_sparse* matrix) {
  return size_of(matrix, [](const auto& a) { return a.rows(); });
}

int64_t yoke_sparse_columns(const yoke_sparse* matrix) {
  return size_of(matrix, [](const auto& a) { return a.columns(); });
}

int64_t yoke_sparse_entries(const yoke_sparse* matrix) {
  return size_of(matrix, [](const auto& a) { return a.entries(); });
}

yoke_status yoke_sparse_set_values(const yoke_space* space, yoke_sparse* matrix, yoke_view values) {
  return guarded("set_values", [&](const Call& call) {
    std::visit(
        [&]<class T>(const SparseMatrix<T>& a) {
          Sparse<T>::set_values(call.exec(space), a.storage(),
                                call.operand("values", values, matrix->type(), 1));
        },
        call.required("A", matrix).matrix);
  });
}

yoke_status yoke_sparse_multiply(const yoke_space* space, double alpha, const yoke_sparse* a,
                                 yoke_view x, double beta, yoke_view y) {
  return multiply_owned(space, alpha, a, x, beta, y);
}

yoke_status yoke_sparse_multiply_indirect(const yoke_space* space, yoke_view alpha,
                                          const yoke_sparse* a, yoke_view x, yoke_view beta,
                                          yoke_view y) {
  return multiply_owned(space, alpha, a, x, beta, y);
}

}  // extern "C"
}  // namespace yoke::detail::c

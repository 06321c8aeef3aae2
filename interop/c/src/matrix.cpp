// Dense and sparse products, and convolution. `Scalar` is a double, or a yoke_view of one.

#include "yoke/matrix.hpp"

#include "call.hpp"
#include "yoke/convolve.hpp"
#include "yoke/sparse.hpp"

struct yoke_csr {  // NOLINT(readability-identifier-naming)
  yoke::detail::CsrOperands operands;
  yoke_type position_type;
  yoke_type value_type;
};

namespace yoke::detail::c {
namespace {

template <class Scalar>
yoke_status multiply_vector(const yoke_space* space, const Scalar& alpha, const yoke_view& a,
                            const yoke_view& x, const Scalar& beta, const yoke_view& y) {
  return guarded("gemv", [&](const Call& call) {
    call.with_real("A", a, [&]<class T>(T) {
      gemv<T>(call.exec(space), call.scalar<T>("alpha", alpha), call.operand("A", a, a.type, 2),
              call.operand("x", x, a.type, 1), call.scalar<T>("beta", beta),
              call.operand("y", y, a.type, 1));
    });
  });
}

template <class Scalar>
yoke_status multiply(const char* operation, int rank, const yoke_space* space, const Scalar& alpha,
                     const yoke_view& a, const yoke_view& b, const Scalar& beta, const yoke_view& c,
                     yoke_math math) {
  return guarded(operation, [&](const Call& call) {
    const auto run = [&]<class In, class Out>(In, Out) {
      using T = Accumulator<In>;
      gemm<In, Out>(call.exec(space), operation, call.scalar<T>("alpha", alpha),
                    call.operand("A", a, a.type, rank), call.operand("B", b, a.type, rank),
                    call.scalar<T>("beta", beta),
                    call.operand("C", c, std::is_same_v<In, Out> ? a.type : YOKE_F32, rank),
                    call.choice("math", math, Math::fast));
    };
    const auto run_halves = [&](auto in) { c.type == YOKE_F32 ? run(in, float{}) : run(in, in); };
    if (rank == 2 && a.type == YOKE_F16) return run_halves(Float16{});
    if (rank == 2 && a.type == YOKE_BF16) return run_halves(BFloat16{});
    call.with_real("A", a, [&](auto real) { run(real, real); });
  });
}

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

}  // namespace

extern "C" {

yoke_status yoke_gemv(const yoke_space* space, double alpha, yoke_view a, yoke_view x, double beta,
                      yoke_view y) {
  return multiply_vector(space, alpha, a, x, beta, y);
}

yoke_status yoke_gemv_indirect(const yoke_space* space, yoke_view alpha, yoke_view a, yoke_view x,
                               yoke_view beta, yoke_view y) {
  return multiply_vector(space, alpha, a, x, beta, y);
}

yoke_status yoke_gemm(const yoke_space* space, double alpha, yoke_view a, yoke_view b, double beta,
                      yoke_view c, yoke_math math) {
  return multiply("gemm", 2, space, alpha, a, b, beta, c, math);
}

yoke_status yoke_gemm_indirect(const yoke_space* space, yoke_view alpha, yoke_view a, yoke_view b,
                               yoke_view beta, yoke_view c, yoke_math math) {
  return multiply("gemm", 2, space, alpha, a, b, beta, c, math);
}

yoke_status yoke_matmul(const yoke_space* space, yoke_view a, yoke_view b, yoke_view c) {
  return multiply("matmul", 2, space, 1.0, a, b, 0.0, c, YOKE_EXACT);
}

yoke_status yoke_gemm_batched(const yoke_space* space, double alpha, yoke_view a, yoke_view b,
                              double beta, yoke_view c) {
  return multiply("gemm_batched", 3, space, alpha, a, b, beta, c, YOKE_EXACT);
}

yoke_status yoke_gemm_batched_indirect(const yoke_space* space, yoke_view alpha, yoke_view a,
                                       yoke_view b, yoke_view beta, yoke_view c) {
  return multiply("gemm_batched", 3, space, alpha, a, b, beta, c, YOKE_EXACT);
}

yoke_status yoke_convolve(const yoke_space* space, yoke_view filter, yoke_view x, yoke_view y,
                          yoke_boundary boundary) {
  return guarded("convolve", [&](const Call& call) {
    call.with_real("x", x, [&]<class T>(T) {
      const Operand input = call.operand("x", x);
      if (x.rank != 1 && x.rank != 2) call.refuse("x has rank ", x.rank, "; it must have 1 or 2");
      detail::convolve<T>(call.exec(space), call.operand("filter", filter, x.type, x.rank), input,
                          call.operand("y", y, x.type, x.rank),
                          call.choice("boundary", boundary, Boundary::wrap));
    });
  });
}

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

}  // extern "C"
}  // namespace yoke::detail::c

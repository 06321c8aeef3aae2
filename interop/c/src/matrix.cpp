// Dense products and systems, and convolution. `Scalar` is a double, or a yoke_view of one.

#include "yoke/matrix.hpp"

#include "call.hpp"
#include "yoke/convolve.hpp"
#include "yoke/solve_batched.hpp"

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

yoke_status yoke_solve_batched(const yoke_space* space, yoke_view matrices, yoke_view sides,
                               yoke_view status) {
  return guarded("solve_batched", [&](const Call& call) {
    call.with_real("matrices", matrices, [&]<class T>(T) {
      solve_systems<T>(call.exec(space), call.operand("matrices", matrices, matrices.type, 3),
                       call.operand("sides", sides, matrices.type, 2),
                       call.indices("status", status, 0));
    });
  });
}

}  // extern "C"
}  // namespace yoke::detail::c

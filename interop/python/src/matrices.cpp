// Dense products and systems, and convolution.

#include "call.hpp"
#include "yoke/convolve.hpp"
#include "yoke/matrix.hpp"
#include "yoke/solve_batched.hpp"

namespace yoke::detail::python {
namespace {

void multiply_vector(Exec exec, ScalarLike alpha, ArrayLike matrix, ArrayLike vector,
                     ScalarLike beta, ArrayLike result) {
  const Call call{exec, "gemv"};
  const Input a(call, "a", matrix, 2);
  const Input x(call, "x", vector);
  const Written y(call, "y", result);
  x.expect_like(a, 1);
  y.expect_like(a, 1);
  const ScalarArgument of_product(call, "alpha", alpha);
  const ScalarArgument of_old(call, "beta", beta);
  a.with_real([&]<class T>(T) {
    const ScalarOperand<T> scalars[] = {of_product.as<T>(), of_old.as<T>()};
    const WithoutGil unlocked;
    gemv<T>(exec, scalars[0], a.elements(), x.elements(), scalars[1], y.elements());
  });
}

void multiply_matrices(const Call& call, int rank, const ScalarArgument& alpha, ArrayLike left,
                       ArrayLike right, const ScalarArgument& beta, ArrayLike result,
                       Math math = Math::exact) {
  const Input a(call, "a", left, rank);
  const Input b(call, "b", right);
  const Written c(call, "c", result, rank);
  b.expect_like(a);
  const auto run = [&]<class In, class Out>(In, Out) {
    using T = Accumulator<In>;
    c.expect_type(element_type<Out>, "a");
    const ScalarOperand<T> scalars[] = {alpha.as<T>(), beta.as<T>()};
    const WithoutGil unlocked;
    gemm<In, Out>(call.exec, call.operation, scalars[0], a.elements(), b.elements(), scalars[1],
                  c.elements(), math);
  };
  const auto run_halves = [&](auto in) {
    c.type() == element_type<float> ? run(in, float{}) : run(in, in);
  };
  if (rank == 2 && a.type() == element_type<Float16>) return run_halves(Float16{});
  if (rank == 2 && a.type() == element_type<BFloat16>) return run_halves(BFloat16{});
  a.with_real([&](auto real) { run(real, real); });
}

void apply_filter(Exec exec, ArrayLike taps, ArrayLike input, ArrayLike output,
                  const std::string& edge) {
  const Call call{exec, "convolve"};
  if (edge != "zero" && edge != "nearest" && edge != "wrap")
    fail("convolve: boundary is \"", edge, "\"; use zero, nearest or wrap");
  const Boundary boundary =
      edge == "zero" ? Boundary::zero : (edge == "wrap" ? Boundary::wrap : Boundary::nearest);
  const Input filter(call, "filter", taps);
  const Input x(call, "x", input);
  const Written y(call, "y", output);
  if (x.elements().rank != 1) x.expect_rank(2);
  filter.expect_like(x);
  y.expect_like(x);
  x.with_real([&]<class T>(T) {
    const WithoutGil unlocked;
    detail::convolve<T>(exec, filter, x, y, boundary);
  });
}

void solve_each(Exec exec, ArrayLike systems, ArrayLike vectors, ArrayLike codes) {
  const Call call{exec, "solve_batched"};
  const Written matrices(call, "matrices", systems, 3);
  const Written sides(call, "sides", vectors);
  const Written status(call, "status", codes);
  sides.expect_like(matrices, 2);
  matrices.with_real([&]<class T>(T) {
    const WithoutGil unlocked;
    solve_systems<T>(exec, matrices, sides, status.indices());
  });
}

}  // namespace

void bind_matrices(nb::module_& module) {
  module.def("gemv", multiply_vector, "space"_a, "alpha"_a, "a"_a, "x"_a, "beta"_a, "y"_a,
             "y = alpha·a·x + beta·y");
  module.def(
      "gemm",
      [](Exec exec, ScalarLike alpha, ArrayLike a, ArrayLike b, ScalarLike beta, ArrayLike c,
         const std::string& math) {
        const Call call{exec, "gemm"};
        if (math != "exact" && math != "fast")
          fail("gemm: math is \"", math, "\"; use exact or fast");
        multiply_matrices(call, 2, {call, "alpha", alpha}, a, b, {call, "beta", beta}, c,
                          math == "fast" ? Math::fast : Math::exact);
      },
      "space"_a, "alpha"_a, "a"_a, "b"_a, "beta"_a, "c"_a, "math"_a = "exact",
      "c = alpha·a·b + beta·c. For a transpose, pass a.T.\n\n"
      "With a and b of float16 or bfloat16, c has that dtype or float32. math=\"fast\" gives up the same\n"
      "bits for a quicker product of float32 on a GPU.");
  module.def(
      "matmul",
      [](Exec exec, ArrayLike a, ArrayLike b, ArrayLike c) {
        multiply_matrices({exec, "matmul"}, 2, ScalarArgument(1), a, b, ScalarArgument(0), c);
      },
      "space"_a, "a"_a, "b"_a, "c"_a, "c = a·b");
  module.def(
      "gemm_batched",
      [](Exec exec, ScalarLike alpha, ArrayLike a, ArrayLike b, ScalarLike beta, ArrayLike c) {
        const Call call{exec, "gemm_batched"};
        multiply_matrices(call, 3, {call, "alpha", alpha}, a, b, {call, "beta", beta}, c);
      },
      "space"_a, "alpha"_a, "a"_a, "b"_a, "beta"_a, "c"_a,
      "`gemm` for each first subscript of arrays of rank 3. An a or b of one matrix serves them all.");
  module.def("convolve", apply_filter, "space"_a, "filter"_a, "x"_a, "y"_a, "boundary"_a = "zero",
             "y[i] = Σ filter[k]·x[i + (len(filter) - 1) // 2 - k], in one dimension or two.\n\n"
             "The boundary says what x is past its edge: zero, nearest or wrap.");
  module.def(
      "solve_batched", solve_each, "space"_a, "matrices"_a, "sides"_a, "status"_a,
      "Solves [count, n, n] systems for [count, n] sides, in place, by LU with partial pivoting.\n\n"
      "The status is 0 where solved. Else it is the number of a pivot that is 0 or NaN, and the side stays.");
}

}  // namespace yoke::detail::python

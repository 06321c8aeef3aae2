#include <tuple>

#include "c_session.hpp"

namespace test {
namespace {

TEST_CASE_TEMPLATE("C draws numbers, and sums exactly", T, float, double) {
  Session c;
  std::vector<T> expected(35);
  const yoke_view x = c.make(type_of<T>, {5, 7});
  CHECK_OK(yoke_fill_uniform(c.space, UINT64_MAX, x));
  yoke::fill_uniform(serial(), UINT64_MAX, yoke::view(expected));
  CHECK(c.get<T>(x) == expected);
  CHECK_OK(yoke_fill_normal(c.space, 3, x));
  yoke::fill_normal(serial(), 3, yoke::view(expected));
  CHECK(c.get<T>(x) == expected);

  const yoke_view terms = c.put<T>({T(1e30), 3, T(-1e30)}, {3});
  const yoke_view weights = c.put<T>({2, 5, 2}, {3});
  const yoke_view queued = c.make(type_of<T>, {});
  double total = 0;
  CHECK_OK(yoke_exact_sum(c.space, terms, &total));
  CHECK(total == 3);
  CHECK_OK(yoke_exact_dot(c.space, terms, weights, &total));
  CHECK(total == 15);
  CHECK_OK(yoke_exact_sum_into(c.space, terms, queued));
  CHECK(c.get<T>(queued)[0] == 3);
  CHECK_OK(yoke_exact_dot_into(c.space, terms, weights, queued));
  CHECK(c.get<T>(queued)[0] == 15);

  const yoke_view sums = c.make(type_of<T>, {2});
  CHECK_OK(yoke_scatter_sum(c.space, c.put<Index>({2, 1, 2}, {3}), weights, 5, sums, 1));
  CHECK(c.get<T>(sums) == std::vector<T>{5, 4});
}

TEST_CASE("C sorts, bins, gathers and compacts, counting from 0 or 1") {
  Session c;
  for (const int first : {0, 1}) {
    const auto from_first = [&](std::vector<int> indices) {
      for (int& index : indices) index += first;
      return indices;
    };
    const yoke_view keys = c.put<double>({3, -1, 2, -1}, {4});
    const yoke_view order = c.make(YOKE_I32, {4});
    const yoke_view rows = c.put<Index>({1, 2, 3, 4, 5, 6, 7, 8}, {4, 2});
    const yoke_view moved = c.make(YOKE_I64, {4, 2});
    CHECK_OK(yoke_argsort(c.space, keys, order, first));
    CHECK(c.get<int>(order) == from_first({1, 3, 2, 0}));
    CHECK_OK(yoke_gather(c.space, order, rows, moved, first));
    CHECK_OK(yoke_sort_with_values(c.space, keys, rows));
    for (const yoke_view& view : {rows, moved}) {
      CHECK(c.get<Index>(view) == std::vector<Index>{3, 4, 7, 8, 5, 6, 1, 2});
    }

    const yoke_view starts = c.make(YOKE_I32, {4});
    CHECK_OK(yoke_bin(c.space, c.put(from_first({2, 0, 2, 0}), {4}), starts, order, first));
    CHECK(c.get<int>(starts) == from_first({0, 2, 2, 4}));
    CHECK(c.get<int>(order) == from_first({1, 3, 0, 2}));

    const yoke_view mask = c.put<int>({0, 7, -1}, {3});
    std::int64_t count = 0;
    CHECK_OK(yoke_compact(c.space, mask, order, first, &count));
    CHECK(count == 2);
    CHECK(c.get<int>(order) == from_first({1, 2, 0, 2}));
    CHECK_OK(yoke_sort(c.space, mask));
    CHECK(c.get<int>(mask) == std::vector{-1, 0, 7});
  }
}

TEST_CASE("C refuses bad keys and indices") {
  Session c;
  const yoke_view reals = c.put<float>({1, 2}, {2}), other = c.make(YOKE_F32, {2}),
                  order = c.put<int>({1, 0}, {2});
  CHECK_REFUSED("keys holds YOKE_BF16", yoke_sort(c.space, c.make(YOKE_BF16, {2})));
  CHECK_REFUSED("keys has rank 2", yoke_sort(c.space, c.make(YOKE_F32, {2, 2})));
  CHECK_REFUSED("values has rank 0", yoke_sort_with_values(c.space, reals, c.make(YOKE_F32, {})));
  CHECK_REFUSED("order holds YOKE_F32", yoke_argsort(c.space, reals, other, 0));
  CHECK_REFUSED("first is 2", yoke_argsort(c.space, reals, order, 2));
  CHECK_REFUSED("to holds YOKE_F64", yoke_gather(c.space, order, reals, c.make(YOKE_F64, {2}), 0));
  CHECK_REFUSED("the count is null",
                yoke_compact(c.space, order, c.make(YOKE_I32, {2}), 0, nullptr));
  const auto by_next_wait = [&](yoke_status status) {
    return status != YOKE_OK ? status : yoke_fence(c.space);
  };
  CHECK_REFUSED("order(2) is 0, but from has 2 rows, counted from 1",
                by_next_wait(yoke_gather(c.space, order, reals, other, 1)));
  CHECK_REFUSED("cell_of(2) is 0",
                by_next_wait(yoke_scatter_sum(c.space, order, reals, 2, other, 1)));
}

TEST_CASE_TEMPLATE("C's vector operations give C++'s bits", T, float, double) {
  Session c;
  Random random(1);
  const auto xs = random.reals<T>(3000);
  const auto ys = random.reals<T>(3000);
  const yoke_view x = c.put(xs, {30, 100});
  const yoke_view y = c.put(ys, {30, 100});
  const yoke_view z = c.make(type_of<T>, {30, 100});
  const yoke_view a = c.put<T>({T(0.3)}, {});
  const T b = T(-1.7);
  const yoke_view b_here = yoke_scalar(&b, type_of<T>, YOKE_HOST);
  std::vector<T> zs(xs.size());
  const auto [u, v, w] = std::tuple(yoke::view(xs), yoke::view(ys), yoke::view(zs));

#define BOTH(in_c, in_cpp) \
  CHECK_OK(in_c);          \
  in_cpp;                  \
  CHECK(first_difference(c.get<T>(z), zs) == -1)
  BOTH(yoke_fill(c.space, 0.1, z), yoke::fill(serial(), 0.1, w));
  BOTH(yoke_fill_indirect(c.space, a, z), yoke::fill(serial(), 0.3, w));
  BOTH(yoke_add(c.space, x, y, z), yoke::add(serial(), u, v, w));
  BOTH(yoke_multiply(c.space, x, z, z), yoke::multiply(serial(), u, w, w));
  BOTH(yoke_scale(c.space, 0.7, z), yoke::scale(serial(), 0.7, w));
  BOTH(yoke_scale_indirect(c.space, a, z), yoke::scale(serial(), 0.3, w));
  BOTH(yoke_axpy(c.space, 0.7, x, z), yoke::axpy(serial(), 0.7, u, w));
  BOTH(yoke_axpy_indirect(c.space, a, y, z), yoke::axpy(serial(), 0.3, v, w));
  BOTH(yoke_axpby(c.space, 0.7, x, 0.2, z), yoke::axpby(serial(), 0.7, u, 0.2, w));
  BOTH(yoke_axpby_indirect(c.space, a, x, b_here, z), yoke::axpby(serial(), 0.3, u, b, w));
  BOTH(yoke_triad(c.space, 0.7, x, y, z), yoke::triad(serial(), 0.7, u, v, w));
  BOTH(yoke_triad_indirect(c.space, a, y, x, z), yoke::triad(serial(), 0.3, v, u, w));
#undef BOTH

  const yoke_view result = c.make(type_of<T>, {});
  const auto reduces = [&](auto now, auto later, T expected, auto... inputs) {
    double returned = 0;
    CHECK_OK(now(c.space, inputs..., &returned));
    CHECK(returned == expected);
    CHECK_OK(later(c.space, inputs..., result));
    CHECK(c.get<T>(result)[0] == expected);
  };
  reduces(yoke_sum, yoke_sum_into, yoke::sum(serial(), u), x);
  reduces(yoke_dot, yoke_dot_into, yoke::dot(serial(), u, v), x, y);
  reduces(yoke_norm1, yoke_norm1_into, yoke::norm1(serial(), u), x);
  reduces(yoke_norm2, yoke_norm2_into, yoke::norm2(serial(), u), x);
  reduces(yoke_norm_max, yoke_norm_max_into, yoke::norm_max(serial(), u), x);
  reduces(yoke_minimum, yoke_minimum_into, yoke::minimum(serial(), u), x);
  reduces(yoke_maximum, yoke_maximum_into, yoke::maximum(serial(), u), x);
  Index place = 0;
  const yoke_view queued_place = c.make(YOKE_I64, {});
  CHECK_OK(yoke_argmax_abs(c.space, x, &place));
  CHECK_OK(yoke_argmax_abs_into(c.space, x, queued_place));
  CHECK(place == yoke::argmax_abs(serial(), u));
  CHECK(c.get<Index>(queued_place)[0] == place);
}

TEST_CASE_TEMPLATE("C's products give C++'s bits", T, float, double) {
  Session c;
  Random random(2);
  const auto as = random.reals<T>(2 * 7 * 5);
  const auto bs = random.reals<T>(2 * 5 * 7);
  auto cs = random.reals<T>(2 * 7 * 7);
  const yoke_view a3 = c.put(as, {2, 7, 5});
  const yoke_view b3 = c.put(bs, {2, 5, 7});
  const yoke_view c3 = c.put(cs, {2, 7, 7});
  const yoke_view s = c.put<T>({T(0.3)}, {});
  const auto pick = [](const yoke_view& x, int dimension, Index subscript) {
    yoke_view part{};
    CHECK_OK(yoke_pick(x, dimension, subscript, &part));
    return part;
  };
  const yoke_view a = pick(a3, 0, 1);
  const yoke_view b = pick(b3, 0, 0);
  const yoke_view out = pick(c3, 0, 1);
  using yoke::all;
  const auto p3 = yoke::view<3>(as, {2, 7, 5});
  const auto q3 = yoke::view<3>(bs, {2, 5, 7});
  const auto r3 = yoke::view<3>(cs, {2, 7, 7});
  const auto p = yoke::slice(p3, 1, all, all);
  const auto q = yoke::slice(q3, 0, all, all);
  const auto r = yoke::slice(r3, 1, all, all);

#define BOTH(in_c, in_cpp) \
  CHECK_OK(in_c);          \
  in_cpp;                  \
  CHECK(first_difference(c.get<T>(c3), cs) == -1)
  BOTH(yoke_gemm(c.space, 0.7, a, b, 0.2, out, YOKE_EXACT),
       yoke::gemm(serial(), 0.7, p, q, 0.2, r));
  BOTH(yoke_gemm_indirect(c.space, s, a, yoke_transposed(a), s, out, YOKE_EXACT),
       yoke::gemm(serial(), 0.3, p, yoke::transposed(p), 0.3, r));
  BOTH(yoke_gemv(c.space, 0.7, a, pick(b, 1, 2), 0.2, pick(out, 1, 3)),
       yoke::gemv(serial(), 0.7, p, yoke::slice(q, all, 2), 0.2, yoke::slice(r, all, 3)));
  BOTH(yoke_gemv_indirect(c.space, s, a, pick(a, 0, 2), s, pick(out, 0, 3)),
       yoke::gemv(serial(), 0.3, p, yoke::slice(p, 2, all), 0.3, yoke::slice(r, 3, all)));
  BOTH(yoke_gemm_batched(c.space, 0.7, a3, b3, 0.2, c3),
       yoke::gemm_batched(serial(), 0.7, p3, q3, 0.2, r3));
  BOTH(yoke_gemm_batched_indirect(c.space, s, a3, b3, s, c3),
       yoke::gemm_batched(serial(), 0.3, p3, q3, 0.3, r3));
  BOTH(yoke_convolve(c.space, b, pick(c3, 0, 0), out, YOKE_WRAP),
       yoke::convolve(serial(), q, yoke::slice(r3, 0, all, all), r, yoke::Boundary::wrap));
  BOTH(yoke_sum_along(c.space, 2, a3, pick(c3, 1, 4)),
       yoke::sum_along(serial(), 2, p3, yoke::slice(r3, all, 4, all)));
  BOTH(yoke_matmul(c.space, a, b, out), yoke::matmul(serial(), p, q, r));
#undef BOTH
}

TEST_CASE("C multiplies 16-bit numbers") {
  Session c;
  const yoke_view out = c.make(YOKE_F32, {2, 2});
  for (const yoke_type type : {YOKE_F16, YOKE_BF16}) {
    const yoke_view a = c.make(type, {2, 3});
    CHECK_OK(yoke_fill(c.space, 1.5, a));
    CHECK_OK(yoke_gemm(c.space, 2, a, yoke_transposed(a), 0, out, YOKE_EXACT));
    CHECK(c.get<float>(out) == std::vector<float>(4, 13.5F));
  }
  const yoke_view a = c.put(std::vector(4, yoke::BFloat16(3)), {2, 2});
  const yoke_view narrow = c.make(YOKE_BF16, {2, 2});
  CHECK_OK(yoke_matmul(c.space, a, a, narrow));
  CHECK(c.get<yoke::BFloat16>(narrow)[3] == 18.0F);
}

TEST_CASE_TEMPLATE("C's sparse positions count from 0 or 1", I, std::int32_t, std::int64_t) {
  Session c;
  const yoke_view values = c.put<double>({2, 3, 5}, {3});
  const yoke_view x = c.put<double>({1, 10, 100}, {3});
  const yoke_view two = c.put<double>({2}, {});
  for (const I first : {0, 1}) {
    const yoke_view starts = c.put<I>({first, I(first + 2), I(first + 3)}, {3});
    const yoke_view columns = c.put<I>({I(first + 2), first, I(first + 1)}, {3});
    const yoke_view y = c.put<double>({1, 1}, {2});
    const auto base = static_cast<int>(first);
    yoke_csr* a = nullptr;
    CHECK_REFUSED("row starts must go from",
                  yoke_csr_create(c.space, 2, 3, starts, columns, values, 1 - base, &a));
    CHECK_REFUSED("columns(" + std::to_string(first) + ") is " + std::to_string(first + 2),
                  yoke_csr_create(c.space, 2, 2, starts, columns, values, base, &a));
    CHECK(a == nullptr);
    CHECK_OK(yoke_csr_create(c.space, 2, 3, starts, columns, values, base, &a));
    CHECK_OK(yoke_spmv(c.space, 1, a, x, 4, y));
    CHECK(c.get<double>(y) == std::vector<double>{207, 54});
    CHECK_OK(yoke_spmv_indirect(c.space, two, a, x, two, y));
    CHECK(c.get<double>(y) == std::vector<double>{820, 208});
    yoke_csr_free(a);
  }
}

TEST_CASE("C solves with a matrix, and with functions of its own") {
  Session session;
  const yoke_view row_of = session.put<int>({0, 1, 0, 1}, {4});
  const yoke_view column_of = session.put<Index>({0, 1, 1, 0}, {4});
  const yoke_view values = session.put<double>({2, 4, 1, 1}, {4});
  const yoke_view b = session.put<double>({5, 13}, {2});
  struct Context {
    const yoke_space* space;
    yoke_sparse* a = nullptr;
    Index seen = 0;
  } context{session.space};
  CHECK_REFUSED("row_of(1) is 0", yoke_sparse_from_triplets(session.space, 2, 2, row_of, column_of,
                                                            values, 1, &context.a));
  CHECK_REFUSED("no-such.mtx: No such file",
                yoke_read_matrix_market(session.space, "no-such.mtx", YOKE_F32, &context.a));
  CHECK_OK(
      yoke_sparse_from_triplets(session.space, 2, 2, row_of, column_of, values, 0, &context.a));
  CHECK(yoke_sparse_entries(context.a) == 4);

  yoke_solver_options options = yoke_solver_defaults();
  options.context = &context;
  options.progress = [](void* mine, Index iterations, double) {
    static_cast<Context*>(mine)->seen = iterations;
    return 1;
  };
  yoke_solver_report report{};
  const auto check_answer = [&](const yoke_view& x) {
    CHECK(std::string(yoke_outcome_name(report.outcome)) == "converged");
    CHECK(context.seen == report.iterations);
    CHECK(session.get<double>(x)[0] == doctest::Approx(1));
    CHECK(session.get<double>(x)[1] == doctest::Approx(3));
  };
  for (const auto preconditioner :
       {YOKE_JACOBI, YOKE_BLOCK_JACOBI, YOKE_CHEBYSHEV, YOKE_NO_PRECONDITIONER}) {
    const yoke_view x = session.make(YOKE_F64, {2});
    options.preconditioner = preconditioner;
    CHECK_OK(yoke_solve(session.space, context.a, b, x, options, &report));
    CHECK(report.iterations == (preconditioner == YOKE_BLOCK_JACOBI ? 1 : 2));
    check_answer(x);
  }

  const yoke_operator multiply = [](void* mine, yoke_view from, yoke_view to) {
    return yoke_sparse_multiply(static_cast<Context*>(mine)->space, 1,
                                static_cast<Context*>(mine)->a, from, 0, to);
  };
  const yoke_view x = session.make(YOKE_F64, {2});
  options.method = YOKE_BICGSTAB;
  CHECK_OK(yoke_solve_operator(session.space, multiply, multiply, b, x, options, &report));
  check_answer(x);
  CHECK_REFUSED("b holds YOKE_I32",
                yoke_solve(session.space, context.a, row_of, x, options, &report));
  yoke_sparse_free(std::exchange(context.a, nullptr));
  CHECK_REFUSED("multiply returned status 1; the last message was \"spmv: A is null\"",
                yoke_solve_operator(session.space, multiply, nullptr, b, x, options, &report));
}

}  // namespace
}  // namespace test

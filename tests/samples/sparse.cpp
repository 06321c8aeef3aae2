// The samples of docs/sparse.md.

#include <cstdio>

#include "support/scratch.hpp"
#include "support/support.hpp"

namespace test {
namespace {

TEST_CASE("sparse: a matrix and a solve") {
  const ExecutionSpace& exec = space();
  const ScratchFolder folder;
  folder.write("a.mtx", "%%MatrixMarket matrix array real symmetric\n2 2\n2\n1\n4\n");
  const std::string path = folder.path / "a.mtx";
  const auto b = upload<double>({5, 13});
  Array<double> x(exec, {2});
  // sample: solve
  const yoke::SparseMatrix<double> a = yoke::read_matrix_market<double>(exec, path);
  const yoke::solvers::Report report = yoke::solvers::cg(exec, a, b, x, {.tolerance = 1e-10});
  if (!report.converged) std::puts(yoke::solvers::to_string(report.outcome));
  // end sample
  CHECK(download(x)[1] == doctest::Approx(3));

  yoke::fill(exec, 0, x);
  // sample: preconditioner
  const yoke::solvers::BlockJacobi blocks(exec, a, 3);
  yoke::solvers::gmres(exec, a, b, x, {.restart = 50}, blocks);
  // end sample
  CHECK(download(x)[1] == doctest::Approx(3));

  // sample: operator
  const auto shifted = [&](yoke::View<const double> from, yoke::View<double> to) {
    yoke::spmv(exec, a, from, to);
    yoke::axpy(exec, 1.0, from, to);  // to = (A + I)·from
  };
  yoke::solvers::cg(exec, shifted, b, x);
  // end sample
  CHECK(download(x)[1] == doctest::Approx(34.0 / 14));
}

TEST_CASE("sparse: triplets") {
  const ExecutionSpace& exec = space();
  const Index rows = 2, columns = 2;
  const auto row_of = upload<int>({1, 0, 1});
  const auto column_of = upload<int>({0, 1, 0});
  const auto values = upload<double>({1, 2, 3});
  const auto new_values = upload<double>({10, 20, 30});
  const auto x = upload<double>({1, 2});
  Array<double> y(exec, {rows});
  // sample: triplets
  yoke::SparseMatrix<double> a(exec, {rows, columns}, row_of, column_of, values);
  yoke::spmv(exec, a, x, y);            // y = A·x
  a.set_values(exec, new_values);       // one for each triplet
  yoke::spmv(exec, 2.0, a, x, 1.0, y);  // y = 2·A·x + y
  // end sample
  CHECK(holds(y, {84, 84}));
}

TEST_CASE("sparse: small dense systems") {
  const ExecutionSpace& exec = space();
  const Index count = 1;
  auto matrices = upload<double, 3>({0, 1, 4, 0}, {count, 2, 2});
  auto sides = upload<double, 2>({3, 8}, {count, 2});
  // sample: solve-batched
  yoke::Array<int> status(exec, {count});
  yoke::solve_batched(exec, matrices, sides, status);  // [count, n, n] and [count, n]
  // end sample
  CHECK(holds(sides, {2, 3}));
}

}  // namespace
}  // namespace test

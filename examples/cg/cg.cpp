// Conjugate gradient on the 5-point Poisson matrix of a square. A scan assembles the matrix where
// it is used, and the right-hand side is made from a known solution.
//
// Usage: cg [FILE], where FILE gets the solution as raw doubles.

#include <cmath>
#include <cstdio>
#include <fstream>
#include <vector>
#include <yoke/yoke.hpp>

using yoke::Index;

namespace {

constexpr int side = 100;
constexpr int n = side * side;

/// Calls `entry(column, value)` for each entry of a row.
template <class Entry>
YOKE_FUNCTION void for_each_entry(int row, const Entry& entry) {
  if (row >= side) entry(row - side, -1.0);
  if (row % side > 0) entry(row - 1, -1.0);
  entry(row, 4.0);
  if (row % side < side - 1) entry(row + 1, -1.0);
  if (row < n - side) entry(row + side, -1.0);
}

struct Poisson {
  yoke::Array<int> row_starts;
  yoke::Array<int> columns;
  yoke::Array<double> values;
};

Poisson assemble(const yoke::ExecutionSpace& exec) {
  Poisson matrix;
  matrix.row_starts = {exec, {n + 1}, "row starts"};
  const auto starts = matrix.row_starts.view();
  const int entries = yoke::parallel_scan(
      exec, "count entries", n, yoke::Scan::inclusive, yoke::Sum<int>{}, YOKE_KERNEL((Index row) {
        int count = 0;
        for_each_entry(static_cast<int>(row), [&](int, double) { ++count; });
        return count;
      }),
      YOKE_KERNEL((Index row, int so_far) { starts(row + 1) = so_far; }));

  matrix.columns = {exec, {entries}, "columns"};
  matrix.values = {exec, {entries}, "values"};
  const auto columns = matrix.columns.view();
  const auto values = matrix.values.view();
  yoke::parallel_for(exec, "fill entries", n, YOKE_KERNEL((Index row) {
                       int next = starts(row);
                       for_each_entry(static_cast<int>(row), [&](int column, double value) {
                         columns(next) = column;
                         values(next++) = value;
                       });
                     }));
  return matrix;
}

/// Solves A·x = b from x = 0. Returns whether it converged.
bool solve(const yoke::ExecutionSpace& exec, const yoke::CsrMatrix<double>& a,
           yoke::View<const double> b, yoke::View<double> x) {
  yoke::Array<double> residual(exec, {n}, "residual");
  yoke::Array<double> direction(exec, {n}, "direction");
  yoke::Array<double> product(exec, {n}, "product");
  const auto r = residual.view();
  const auto p = direction.view();
  const auto q = product.view();
  yoke::copy(exec, b, r);
  yoke::copy(exec, b, p);

  double squared = yoke::dot(exec, r, r);
  const double goal = 1e-24 * squared;
  int iteration = 0;
  for (; squared > goal && iteration < n; ++iteration) {
    if (iteration % 50 == 0) {
      std::printf("iteration %3d: residual %.17g\n", iteration, std::sqrt(squared));
    }
    yoke::spmv(exec, a, p, q);
    const double length = squared / yoke::dot(exec, p, q);
    const double before = squared;
    squared = yoke::parallel_reduce(exec, "advance", n, yoke::Sum<double>{}, YOKE_KERNEL((Index i) {
                                      x(i) += length * p(i);
                                      r(i) -= length * q(i);
                                      return r(i) * r(i);
                                    }));
    yoke::axpby(exec, 1.0, r, squared / before, p);
  }
  std::printf("%d iterations: residual %.17g\n", iteration, std::sqrt(squared));
  return squared <= goal;
}

}  // namespace

int main(int argc, char** argv) try {
  const yoke::ExecutionSpace exec = yoke::select_space();
  std::fprintf(stderr, "cg on %s\n", exec.name().c_str());
  const Poisson parts = assemble(exec);
  const yoke::CsrMatrix a(exec, {n, n}, parts.row_starts, parts.columns, parts.values);

  // The solution is a paraboloid in x times one in y, so the differences in b are known exactly.
  yoke::Array<double> exact(exec, {n}, "exact");
  yoke::Array<double> right(exec, {n}, "b");
  const auto u = exact.view();
  const auto b = right.view();
  yoke::parallel_for(exec, "set up", yoke::Range<2>({side, side}), YOKE_KERNEL((Index i, Index j) {
                       const auto along = static_cast<double>((i + 1) * (side - i));
                       const auto across = static_cast<double>((j + 1) * (side - j));
                       u(i * side + j) = along * across;
                       b(i * side + j) = 2 * (along + across);
                     }));

  yoke::Array<double> x(exec, {n}, "x");
  const bool converged = solve(exec, a, b, x.view());
  if (argc > 1) {
    std::vector<double> values(n);
    yoke::copy(exec, x, yoke::view(values));
    std::ofstream file(argv[1], std::ios::binary);
    file.write(reinterpret_cast<const char*>(values.data()), n * sizeof(double));
    if (!file.flush()) throw yoke::Error(std::string("cannot write ") + argv[1]);
  }

  yoke::axpy(exec, -1.0, exact, x);
  const double error = yoke::norm2(exec, x) / yoke::norm2(exec, exact);
  std::printf("relative error %.3g\n", error);
  return converged && error < 1e-10 ? 0 : 1;
} catch (const yoke::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

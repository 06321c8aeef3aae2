#pragma once

#include "support.hpp"

namespace test {

/// A sparse matrix on the host, for plain loops to work on.
template <class T>
struct HostTriplets {
  Index rows;
  Index columns;
  std::vector<int> row_of = {};       // NOLINT(readability-redundant-member-init): g++ else warns.
  std::vector<Index> column_of = {};  // NOLINT(readability-redundant-member-init)
  std::vector<T> values = {};         // NOLINT(readability-redundant-member-init)

  void add(Index row, Index column, T value) {
    row_of.push_back(static_cast<int>(row));
    column_of.push_back(column);
    values.push_back(value);
  }

  yoke::SparseMatrix<T> on(const ExecutionSpace& exec = space()) const {
    return {
        exec, {rows, columns}, upload(row_of, exec), upload(column_of, exec), upload(values, exec)};
  }

  /// ‖b − A·x‖ / ‖b‖, in more precision than a solver has.
  double residual(const std::vector<T>& b, const std::vector<T>& x) const {
    std::vector<long double> r(b.begin(), b.end());
    const auto norm = [&] {
      long double sum = 0;
      for (const long double element : r) sum += element * element;
      return std::sqrt(sum);
    };
    const long double of_b = norm();
    for (std::size_t i = 0; i < values.size(); ++i)
      r[row_of[i]] -= static_cast<long double>(values[i]) * x[column_of[i]];
    return static_cast<double>(norm() / of_b);
  }
};

/// Diffusion on a square, with random conductances and a wind. It is symmetric if there is no wind.
template <class T>
HostTriplets<T> diffusion(Index side, T wind = 0) {
  Random random(5);
  HostTriplets<T> a{side * side, side * side};
  for (Index i = 0; i < a.rows; ++i) {
    a.add(i, i, T{0.125});
    for (const Index j : {(i + 1) % side == 0 ? a.rows : i + 1, i + side}) {
      if (j >= a.rows) continue;
      const T conductance = T{1.5} + random.real<T>();
      a.add(i, i, conductance + wind);
      a.add(j, j, conductance);
      a.add(i, j, -conductance - wind);
      a.add(j, i, -conductance);
    }
  }
  return a;
}

/// The elements by rows.
template <class T>
std::vector<T> dense_of(const yoke::SparseMatrix<T>& a) {
  const yoke::CsrArrays<T> csr = a.to_csr(space());
  const std::vector<Index> starts = download(csr.row_starts);
  const std::vector<Index> columns = download(csr.columns);
  const std::vector<T> values = download(csr.values);
  std::vector<T> dense(a.rows() * a.columns());
  for (Index row = 0; row < a.rows(); ++row) {
    for (Index e = starts[row]; e < starts[row + 1]; ++e)
      dense[row * a.columns() + columns[e]] = values[e];
  }
  return dense;
}

}  // namespace test

// The operations on a SparseMatrix, and the solvers. A stage's arrays are the row starts, the
// columns and the values, and then the vectors.

#include <algorithm>
#include <cmath>
#include <random>

#include "operations.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

enum class Pattern { star, box, elasticity, power_law, arrow };

struct CompressedRows {
  std::vector<std::int32_t> starts{0};
  std::vector<std::int32_t> columns;

  void add(Index column) { columns.push_back(static_cast<std::int32_t>(column)); }
  void end_row() { starts.push_back(static_cast<std::int32_t>(columns.size())); }
};

/// Nodes fill a cube layer by layer. Each has 6 or 26 neighbours, and some unknowns.
CompressedRows grid_rows(Index rows, bool has_corners, Index unknowns) {
  const Index side = std::llround(std::ceil(std::cbrt(detail::ceil_div(rows, unknowns)) - 1e-9));
  const auto inside = [&](Index i) { return i >= 0 && i < side; };
  CompressedRows result;
  for (Index row = 0; row < rows; ++row, result.end_row()) {
    const Index node = row / unknowns;
    const Index at[] = {node / side / side, node / side % side, node % side};
    for (int neighbour = 0; neighbour < 27; ++neighbour) {
      const int step[] = {neighbour / 9 - 1, neighbour / 3 % 3 - 1, neighbour % 3 - 1};
      if (!has_corners && std::abs(step[0]) + std::abs(step[1]) + std::abs(step[2]) > 1) continue;
      if (!inside(at[0] + step[0]) || !inside(at[1] + step[1]) || !inside(at[2] + step[2]))
        continue;
      const Index first = (node + (step[0] * side + step[1]) * side + step[2]) * unknowns;
      for (Index column = first; column < std::min(first + unknowns, rows); ++column)
        result.add(column);
    }
  }
  return result;
}

/// Pareto's lengths, from 2 to a tenth of the columns and about 14 on average. The columns are
/// random.
CompressedRows power_law_rows(Index rows) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): every backend must get the same matrix.
  std::mt19937 random(2026);
  CompressedRows result;
  for (Index row = 0; row < rows; ++row, result.end_row()) {
    const double drawn = 2 * std::pow(std::ldexp(static_cast<double>(random()) + 1, -32), -1 / 1.1);
    const Index length = std::min(static_cast<Index>(drawn), rows / 10 + 1);
    // One from each of `length` bands, so that they ascend.
    for (Index j = 0; j < length; ++j)
      result.add(j * (rows / length) + static_cast<Index>(random()) % (rows / length));
  }
  return result;
}

CompressedRows arrow_rows(Index rows) {
  CompressedRows result;
  for (Index row = 0; row < rows; ++row, result.end_row()) {
    result.add(0);
    for (Index column = std::max(row, Index{1}); column < (row == 0 ? rows : row + 1); ++column)
      result.add(column);
  }
  return result;
}

CompressedRows rows_of(Pattern pattern, Index rows) {
  const Index most = detail::highest<std::int32_t> / (pattern == Pattern::elasticity ? 81 : 27);
  if (rows > most) detail::fail("--size: this sparse matrix may have at most ", most, " rows");
  if (pattern == Pattern::power_law) return power_law_rows(rows);
  if (pattern == Pattern::arrow) return arrow_rows(rows);
  return grid_rows(rows, pattern != Pattern::star, pattern == Pattern::elasticity ? 3 : 1);
}

View<const std::int32_t> staged(Stage& stage, const std::vector<std::int32_t>& positions) {
  return stage.input<std::int32_t>(
      {positions.size()}, [&](View<std::int32_t> to) { std::ranges::copy(positions, to.data()); });
}

/// Those of a product in compressed rows.
template <class T>
Work product_work(const CsrMatrix<T>& a, std::function<void()> run) {
  const auto entries = static_cast<double>(a.values().size());
  const auto rows = static_cast<double>(a.extent(0));
  return {std::move(run), entries * (sizeof(T) + 4) + rows * (2 * sizeof(T) + 4), 2 * entries};
}

/// With `Prepares`, each run makes the SparseMatrix anew.
template <class T, Pattern Kind, bool Prepares>
Work bind_sparse_product(Stage& stage, const Shape& shape) {
  const CompressedRows rows = rows_of(Kind, shape[0]);
  const auto starts = staged(stage, rows.starts);
  const auto columns = staged(stage, rows.columns);
  const auto values = stage.input<T>(columns.extents());
  const auto x = stage.input<T>({shape[0]});
  const auto y = stage.output<T>({shape[0]});
  const ExecutionSpace exec = stage.exec();
  const CsrMatrix csr(exec, {shape[0], shape[0]}, starts, columns, values);
  if (Prepares) return product_work(csr, [=] { spmv(exec, SparseMatrix(exec, csr), x, y); });
  const auto a = std::make_shared<SparseMatrix<T>>(exec, csr);
  return product_work(csr, [=] { spmv(exec, *a, x, y); });
}

/// Poisson's equation with a random right-hand side, from a start of zero.
template <class T>
Work bind_cg(Stage& stage, const Shape& shape) {
  const CompressedRows rows = rows_of(Pattern::star, shape[0]);
  const auto starts = staged(stage, rows.starts);
  const auto columns = staged(stage, rows.columns);
  const auto values = stage.input<T>(columns.extents(), [&](View<T> to) {
    for (Index row = 0; row < shape[0]; ++row) {
      for (Index e = rows.starts[row]; e < rows.starts[row + 1]; ++e)
        to(e) = rows.columns[e] == row ? 6 : -1;
    }
  });
  const auto b = stage.input<T>({shape[0]});
  const auto x = stage.output<T>({shape[0]});
  const ExecutionSpace exec = stage.exec();
  const CsrMatrix csr(exec, {shape[0], shape[0]}, starts, columns, values);
  const auto a = std::make_shared<SparseMatrix<T>>(exec, csr);
  const Work product = product_work(csr, [=] {
    fill(exec, 0, x);
    solvers::cg(exec, *a, b, x, {.tolerance = 0, .max_iterations = cg_iterations});
  });
  // Besides the product, an iteration reads or writes a vector 12 times.
  const auto size = static_cast<double>(shape[0]);
  return {product.run, cg_iterations * (product.bytes + 12 * size * sizeof(T)),
          cg_iterations * (product.flops + 10 * size)};
}

/// The systems are solved in place, so each run first copies them. Each matrix has one large
/// element in every row and column, at random: it is well conditioned, and needs its pivots.
template <class T>
Work bind_systems(Stage& stage, const Shape& shape) {
  const Index count = shape[0];
  const Index n = shape[1];
  if (shape[2] != n)
    detail::fail("--size: solve_batched takes square matrices, and not ", n, "x", shape[2]);
  const auto matrices = stage.input<T, 3>({count, n, n}, [&](View<T> to) {
    fill_uniform(select_space("cpu"), fill_seed, to);
    for (Index system = 0; system < count; ++system) {
      const auto shift = static_cast<Index>(to(system * n * n) * static_cast<T>(n));
      for (Index i = 0; i < n; ++i) to((system * n + i) * n + (i + shift) % n) += static_cast<T>(n);
    }
  });
  const auto sides = stage.input<T, 2>({count, n});
  const auto x = stage.output<T, 2>({count, n});
  const auto status = stage.output<int>({count});
  const auto factors = std::make_shared<Array<T, 3>>(stage.exec(), matrices.extents());
  const auto size = static_cast<double>(n);
  return work<T>(stage, count, 4 * size * (size + 1), size * size * (2 * size / 3 + 2),
                 [=](const ExecutionSpace& exec) {
                   copy(exec, matrices, *factors);
                   copy(exec, sides, x);
                   solve_batched(exec, *factors, x, status);
                 });
}

template <Pattern Kind, bool Prepares = false>
Operation sparse_product(std::string_view name) {
  return {name, &solver_family, false, bind_sparse_product<float, Kind, Prepares>,
          bind_sparse_product<double, Kind, Prepares>};
}

}  // namespace

std::vector<Operation> sparse_operations() {
  return {sparse_product<Pattern::star>("sparse_7"),
          sparse_product<Pattern::box>("sparse_27"),
          sparse_product<Pattern::elasticity>("sparse_81"),
          sparse_product<Pattern::power_law>("sparse_power"),
          sparse_product<Pattern::arrow>("sparse_arrow"),
          {"cg", &solver_family, false, bind_cg<float>, bind_cg<double>},
          {"solve_batched", &systems_family, false, bind_systems<float>, bind_systems<double>}};
}

std::vector<Operation> preparation_operations() {
  return {sparse_product<Pattern::box, true>("prepare_27"),
          sparse_product<Pattern::power_law, true>("prepare_power")};
}

}  // namespace yoke::bench

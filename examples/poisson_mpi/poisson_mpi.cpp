// Poisson's equation in a cube that is cut into one block for each rank, by conjugate gradients
// with Chebyshev's preconditioner and no matrix. The iterations and the answer are the same on any
// number of ranks, and any mix of CPUs and GPUs.
//
// Usage: mpirun -np 4 poisson_mpi

#include <cmath>
#include <cstdio>
#include <yoke/mpi.hpp>
#include <yoke/yoke.hpp>

using yoke::Index;
using yoke::View;

namespace {

constexpr int n = 31;  // Unknowns along a side. The walls, at zero, are the outermost ghost cells.
constexpr double spacing = 1.0 / (n + 1);

/// A solver's vector, as this rank's block.
template <class T>
View<T, 3> as_block(View<T> vector, const yoke::Extents<3>& extents) {
  return {vector.data(), extents, vector.memory_space()};
}

/// Minus the Laplacian, times the square of the spacing.
void apply_stencil(const yoke::ExecutionSpace& exec, const yoke::Range<3>& part,
                   View<const double, 3> u, View<double, 3> to) {
  yoke::parallel_for(exec, "stencil", part, YOKE_KERNEL((Index i, Index j, Index k) {
                       const double sides = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) +
                                            u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1);
                       to(i - 1, j - 1, k - 1) = 6 * u(i, j, k) - sides;
                     }));
}

/// The answer is a product of three parabolas, for which the stencil is exact.
void set_problem(const yoke::ExecutionSpace& exec, yoke::Indices<3> origin, View<double, 3> b,
                 View<double, 3> answer) {
  yoke::parallel_for(exec, "problem", yoke::Range<3>(b.extents()),
                     YOKE_KERNEL((Index i, Index j, Index k) {
                       const auto parabola = [](Index point) {
                         const double at = static_cast<double>(point + 1) * spacing;
                         return at * (1 - at);
                       };
                       const double x = parabola(origin[0] + i), y = parabola(origin[1] + j),
                                    z = parabola(origin[2] + k);
                       answer(i, j, k) = x * y * z;
                       b(i, j, k) = 2 * (x * y + y * z + z * x) * spacing * spacing;
                     }));
}

bool run(int rank) {
  const yoke::ExecutionSpace exec = yoke::mpi::select_space(MPI_COMM_WORLD);
  const yoke::mpi::Decomposition<3> grid(MPI_COMM_WORLD, {n, n, n});
  const yoke::Extents<3> block = grid.extents();
  yoke::mpi::Halo<double, 3> halo(exec, grid);
  yoke::Array<double, 3> field(exec, halo.extents(), "field");
  const auto multiply = [&](View<const double> from, View<double> to) {
    const auto own = [&](int d) { return yoke::between(1, 1 + block[d]); };
    yoke::copy(exec, as_block(from, block), yoke::slice(field, own(0), own(1), own(2)));
    halo.overlap(field, [&](const yoke::Range<3>& part) {
      apply_stencil(exec, part, field.view(), as_block(to, block));
    });
  };

  const Index size = block[0] * block[1] * block[2];
  yoke::Array<double> b(exec, {size}, "b"), x(exec, {size}, "x"), answer(exec, {size}, "answer"),
      diagonal(exec, {size}, "diagonal");
  set_problem(exec, grid.begin(), as_block(b.view(), block), as_block(answer.view(), block));
  yoke::fill(exec, 6, diagonal);
  const double largest_eigenvalue = 2;  // Of the stencil over its diagonal.
  const yoke::solvers::Chebyshev preconditioner(
      exec, multiply, yoke::solvers::Jacobi(exec, diagonal), largest_eigenvalue);
  const yoke::solvers::Report report =
      yoke::mpi::cg(grid.comm(), exec, multiply, b, x, {.tolerance = 1e-10}, preconditioner);

  yoke::axpy(exec, -1, x, answer);
  const double error = std::sqrt(yoke::mpi::exact_dot(grid.comm(), exec, answer, answer));
  if (rank == 0) {
    std::printf("%s after %lld iterations: residual %.17g, error %.17g\n",
                yoke::solvers::to_string(report.outcome), static_cast<long long>(report.iterations),
                report.residual, error);
  }
  return report.converged && error < 1e-9;
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  bool right = false;
  try {
    right = run(rank);
  } catch (const yoke::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);  // The other ranks may be waiting for this one.
  }
  MPI_Finalize();
  return right ? 0 : 1;
}

// The sample of docs/mpi.md.

#include "yoke/mpi.hpp"

#include "support/support.hpp"

namespace test::sample {

/// Stands for the reader's stencil: each cell becomes the sum of its neighbours along dimension 0.
void step(const ExecutionSpace& exec, const yoke::Range<3>& part, View<double, 3> u,
          View<double, 3> next) {
  const auto shifted = [&](View<double, 3> field, Index by) {
    const auto along = [&](int d, Index shift) {
      return yoke::between(part.begin()[d] + shift, part.end()[d] + shift);
    };
    return yoke::slice(field, along(0, by), along(1, 0), along(2, 0));
  };
  yoke::add(exec, shifted(u, -1), shifted(u, 1), shifted(next, 0));
}

/// Ones in the rank's own cells, and zeros in its ghost cells.
void set_start(const ExecutionSpace& exec, const yoke::Range<3>& owned, View<double, 3> u) {
  const auto along = [&](int d) { return yoke::between(owned.begin()[d], owned.end()[d]); };
  yoke::fill(exec, 1.0, yoke::slice(u, along(0), along(1), along(2)));
}

TEST_CASE("the manual's sample") {
  const Index n = 12;
  // sample: mpi
  const yoke::ExecutionSpace exec = yoke::mpi::select_space(MPI_COMM_WORLD);
  const yoke::mpi::Decomposition<3> grid(MPI_COMM_WORLD, {n, n, n});
  yoke::mpi::Halo<double, 3> halo(exec, grid);
  yoke::Array<double, 3> u(exec, halo.extents()), next(exec, halo.extents());
  set_start(exec, halo.owned(), u.view());

  // Fills u's ghost cells, and runs your step on the interior while the messages travel.
  halo.overlap(u, [&](const yoke::Range<3>& part) { step(exec, part, u.view(), next.view()); });
  const double total = yoke::mpi::sum(grid.comm(), exec, next);
  // end sample
  CHECK(total == 2 * (n - 1) * n * n);
}

}  // namespace test::sample

// The sample of ghost sums in docs/mpi.md.

#include "support/support.hpp"
#include "yoke/mpi.hpp"

namespace test::sample {

TEST_CASE("the manual's sample of ghost sums") {
  const ExecutionSpace exec = yoke::mpi::select_space(MPI_COMM_WORLD);
  const Index n = 12;
  // sample: mpi-scatter
  const yoke::mpi::Decomposition<1> grid(MPI_COMM_WORLD, {n}, {true});
  yoke::mpi::ScatterSum<double, 1> charge(exec, grid, 1, 0.5, "charge");  // width, largest term
  const auto into = charge.view();
  yoke::parallel_for(exec, "share", grid.extents()[0], YOKE_KERNEL((yoke::Index i) {
                       into(i + 1) += 0.5;
                       into(i + 2) += 0.5;  // the last is a ghost cell
                     }));
  yoke::Array<double> rho(exec, charge.extents());
  charge.collect(rho);
  const double total = yoke::mpi::exact_sum(grid.comm(), exec, rho);  // n
  // end sample
  CHECK(total == n);
  CHECK(download(rho, exec)[1] == 1);
}

}  // namespace test::sample

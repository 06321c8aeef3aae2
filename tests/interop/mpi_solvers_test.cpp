#include "support/sparse.hpp"
#include "yoke/mpi.hpp"

namespace test::across {

namespace solvers = yoke::solvers;

TEST_CASE("a solve across ranks has the iterations and the bits of one with exact dot products") {
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const ExecutionSpace exec = yoke::mpi::select_space(MPI_COMM_WORLD);
  const ExecutionSpace alone = yoke::select_space("serial");
  const yoke::SparseMatrix<double> a = diffusion<double>(5).on(alone);
  std::vector<double> b = Random(6).reals<double>(25);
  b.back() = 100;  // One rank alone knows the scale.

  // The parts are uneven, and with three ranks or more the first is empty.
  const auto start = [&](int of) { return 25 * of * of * of / (ranks * ranks * ranks); };
  const auto mine = [&](const std::vector<double>& whole) {
    return yoke::slice(yoke::view(whole), yoke::between(start(rank), start(rank + 1)));
  };
  const auto multiply = [&](View<const double> from, View<double> to) {
    std::vector<double> whole(25), product(25);
    yoke::copy(exec, from, yoke::view(whole.data() + start(rank), from.size()));
    MPI_Allreduce(MPI_IN_PLACE, whole.data(), 25, MPI_UINT64_T, MPI_BOR, MPI_COMM_WORLD);
    yoke::spmv(alone, a, yoke::view(whole), yoke::view(product));
    yoke::copy(exec, mine(product), to);
  };
  const Array<double> my_b = yoke::to_space(exec, mine(b));
  const auto check = [&](const auto& solve_alone, const auto& solve_across) {
    std::vector<double> x(25);
    Array<double> my_x(exec, my_b.extents());
    const solvers::Report expected = solve_alone(
        alone, a, yoke::view(b), yoke::view(x), solvers::Options{.restart = 8, .exact_dots = true});
    const solvers::Report found =
        solve_across(MPI_COMM_WORLD, exec, multiply, my_b, my_x, solvers::Options{.restart = 8});
    CHECK((found.converged && found.iterations == expected.iterations &&
           found.residual == expected.residual));
    CHECK(download(my_x, exec) == download(mine(x), alone));
  };
  check([](auto&&... given) { return solvers::cg(given...); },
        [](auto&&... given) { return yoke::mpi::cg(given...); });
  check([](auto&&... given) { return solvers::bicgstab(given...); },
        [](auto&&... given) { return yoke::mpi::bicgstab(given...); });
  check([](auto&&... given) { return solvers::gmres(given...); },
        [](auto&&... given) { return yoke::mpi::gmres(given...); });
}

}  // namespace test::across

// examples/heat, with the cube cut into one block for each rank. The field has the same bits as
// there, on any number of ranks and any mix of CPUs and GPUs.
//
// Usage: mpirun -np 4 heat_mpi [FILE], where FILE gets the last field as raw doubles.

#include <cmath>
#include <cstdio>
#include <fstream>
#include <numbers>
#include <utility>
#include <vector>
#include <yoke/mpi.hpp>
#include <yoke/yoke.hpp>

using yoke::Index;
using Field = yoke::Array<double, 3>;

namespace {

constexpr int n = 65;  // Points along a side. The cold walls are the outermost ghost cells.
constexpr int steps = 200;
constexpr double spacing = 1.0 / (n - 1);
constexpr double ratio = 0.125;

void step(const yoke::ExecutionSpace& exec, const yoke::Range<3>& part,
          yoke::View<const double, 3> u, yoke::View<double, 3> next) {
  yoke::parallel_for(exec, "step", part, YOKE_KERNEL((Index i, Index j, Index k) {
                       const double sides = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) +
                                            u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1);
                       next(i, j, k) = u(i, j, k) + ratio * (sides - 6 * u(i, j, k));
                     }));
}

/// sin(πx)·sin(πy)·sin(πz), on the block's own cells.
void set_start(const yoke::ExecutionSpace& exec, const yoke::Range<3>& owned,
               yoke::Indices<3> origin, yoke::View<double, 3> u) {
  std::vector<double> wave(n);
  for (int i = 0; i < n; ++i) wave[i] = std::sin(std::numbers::pi * i * spacing);
  yoke::Array<double> there(exec, {n}, "wave");
  yoke::copy(exec, yoke::view(wave), there);
  const auto s = there.view();
  yoke::parallel_for(exec, "start", owned, YOKE_KERNEL((Index i, Index j, Index k) {
                       u(i, j, k) = s(origin[0] + i) * s(origin[1] + j) * s(origin[2] + k);
                     }));
}

/// Each rank puts its block into a cube of zeros, and the cubes' bits are merged on rank 0.
void save(const char* name, int rank, const yoke::ExecutionSpace& exec,
          const yoke::mpi::Decomposition<3>& grid, yoke::View<const double, 3> block) {
  constexpr int points = n * n * n;
  std::vector<double> cube(points);
  const auto place = [&](int d) {
    return yoke::between(1 + grid.begin()[d], 1 + grid.begin()[d] + block.extent(d));
  };
  yoke::copy(exec, block,
             yoke::slice(yoke::view<3>(cube, {n, n, n}), place(0), place(1), place(2)));
  MPI_Reduce(rank == 0 ? MPI_IN_PLACE : cube.data(), cube.data(), points, MPI_UINT64_T, MPI_BOR, 0,
             grid.comm());
  if (rank != 0) return;
  std::ofstream file(name, std::ios::binary);
  file.write(reinterpret_cast<const char*>(cube.data()), points * Index{sizeof(double)});
  if (!file.flush()) throw yoke::Error(std::string("cannot write ") + name);
}

bool run(int rank, const char* file) {
  const yoke::ExecutionSpace exec = yoke::mpi::select_space(MPI_COMM_WORLD);
  const yoke::mpi::Decomposition<3> grid(MPI_COMM_WORLD, {n - 2, n - 2, n - 2});
  yoke::mpi::Halo<double, 3> halo(exec, grid);
  std::fprintf(stderr, "rank %d on %s, with messages in %s memory\n", rank, exec.name().c_str(),
               yoke::to_string(halo.buffers()));

  Field field(exec, halo.extents(), "field");
  Field spare(exec, halo.extents(), "spare");
  set_start(exec, halo.owned(), grid.begin(), field.view());
  for (int done = 0; done < steps; ++done) {
    halo.overlap(field,
                 [&](const yoke::Range<3>& part) { step(exec, part, field.view(), spare.view()); });
    std::swap(field, spare);
  }

  const auto own = [&](int d) { return yoke::between(1, field.extent(d) - 1); };
  const auto block = yoke::slice(field, own(0), own(1), own(2));
  const double heat = yoke::mpi::sum(grid.comm(), exec, block) * spacing * spacing * spacing;
  const double peak = yoke::mpi::maximum(grid.comm(), exec, block);
  const double exact = std::exp(-3 * std::pow(std::numbers::pi * spacing, 2) * steps * ratio);
  if (rank == 0) std::printf("after %d steps: heat %.17g, peak %.17g\n", steps, heat, peak);

  if (file != nullptr) save(file, rank, exec, grid, block);
  return std::abs(peak - exact) < 0.25 * spacing * spacing;
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  bool right = false;
  try {
    right = run(rank, argc > 1 ? argv[1] : nullptr);
  } catch (const yoke::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);  // The other ranks may be waiting for this one.
  }
  MPI_Finalize();
  return right ? 0 : 1;
}

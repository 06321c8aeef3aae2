// Cloud-in-cell deposit of particles' charge on a square grid. Many particles hit one node, so the
// adds are atomic. They add fixed-point integers, whose sum does not depend on the order: the grid
// has the same bits on every backend.
//
// Usage: deposit [FILE], where FILE gets the grid as raw 64-bit integers.

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <vector>
#include <yoke/yoke.hpp>

using yoke::Index;

namespace {

constexpr Index particles = 1'000'000;
constexpr Index nodes = 65;  // Along a side, one unit apart.

/// Positions are in steps of 1/1024, so a particle's charge is 1024².
constexpr std::int64_t fine = 1024;

struct Particle {
  std::int64_t x;
  std::int64_t y;
};

/// A coordinate that is likeliest in the middle of the grid: the mean of two random ones.
YOKE_FUNCTION std::int64_t random_coordinate(std::uint64_t seed) {
  std::uint64_t bits = (seed + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93U;
  bits ^= bits >> 32;
  constexpr std::uint64_t length = (nodes - 1) * fine;
  return static_cast<std::int64_t>((bits % length + (bits >> 32) % length) / 2);
}

}  // namespace

int main(int argc, char** argv) try {
  const yoke::ExecutionSpace exec = yoke::select_space();
  std::fprintf(stderr, "deposit on %s\n", exec.name().c_str());
  const yoke::Several moments(yoke::Sum<std::int64_t>{}, yoke::Sum<std::int64_t>{},
                              yoke::Sum<std::int64_t>{});

  yoke::Array<Particle> cloud(exec, {particles}, "cloud");
  const auto p = cloud.view();
  const auto [charge, moment_x, moment_y] =
      yoke::parallel_reduce(exec, "place", particles, moments, YOKE_KERNEL((Index i) {
                              p(i) = {random_coordinate(2 * i), random_coordinate(2 * i + 1)};
                              return yoke::Values(fine * fine, fine * p(i).x, fine * p(i).y);
                            }));

  yoke::Array<std::int64_t, 2> grid(exec, {nodes, nodes}, "grid");
  const auto rho = grid.view();
  yoke::parallel_for(exec, "deposit", particles, YOKE_KERNEL((Index n) {
                       const Index i = p(n).x / fine;
                       const Index j = p(n).y / fine;
                       const std::int64_t s = p(n).x % fine;
                       const std::int64_t t = p(n).y % fine;
                       yoke::atomic_add(rho(i, j), (fine - s) * (fine - t));
                       yoke::atomic_add(rho(i, j + 1), (fine - s) * t);
                       yoke::atomic_add(rho(i + 1, j), s * (fine - t));
                       yoke::atomic_add(rho(i + 1, j + 1), s * t);
                     }));

  // Cloud-in-cell keeps the charge and its centre exactly, so one lost add would show.
  const yoke::Range square(grid.extents());
  const auto [on_grid, grid_x, grid_y] =
      yoke::parallel_reduce(exec, "moments", square, moments, YOKE_KERNEL((Index i, Index j) {
                              return yoke::Values(rho(i, j), rho(i, j) * i, rho(i, j) * j);
                            }));
  const auto densest = yoke::parallel_reduce(
      exec, "densest", square, yoke::MaxLocated<std::int64_t>{}, YOKE_KERNEL((Index i, Index j) {
        return yoke::Located<std::int64_t>{rho(i, j), i * nodes + j};
      }));
  const auto over = [](std::int64_t a, std::int64_t b) {
    return static_cast<double>(a) / static_cast<double>(b);
  };
  std::printf("the grid holds %.6f particles, centred on (%.6f, %.6f)\n",
              over(on_grid, fine * fine), over(grid_x, on_grid), over(grid_y, on_grid));
  std::printf("the densest node is (%ld, %ld), with %.3f\n", densest.index / nodes,
              densest.index % nodes, over(densest.value, fine * fine));

  if (argc > 1) {
    std::vector<std::int64_t> values(grid.size());
    yoke::copy(exec, grid, yoke::view<2>(values, grid.extents()));
    std::ofstream file(argv[1], std::ios::binary);
    file.write(reinterpret_cast<const char*>(values.data()), nodes * nodes * sizeof(std::int64_t));
    if (!file.flush()) throw yoke::Error(std::string("cannot write ") + argv[1]);
  }
  return on_grid == charge && grid_x == moment_x && grid_y == moment_y ? 0 : 1;
} catch (const yoke::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// Compressible flow in three dimensions, on a block-structured mesh. It checks Sod's shock tube
// against the exact solution along each axis, and then runs a blast, after which every cell has the
// same bits on every backend.

#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <utility>

#include "solver.hpp"

namespace euler {
namespace {

using Field = yoke::Array<double, 5>;

constexpr Index side = 8;

/// Sod's gases, at rest on either side of the diaphragm.
constexpr Primitive<double> dense{1, 0, 0, 0, 1}, thin{0.125, 0, 0, 0, 0.1};

/// The exact density where distance / time is `speed`. The pressure and the speed at the contact
/// are from Toro's table 4.3.
double sod_density(double speed) {
  constexpr double g = heat_ratio, pressure = 0.30313, contact = 0.92745;
  const double jump = pressure / thin.pressure();
  const double shock = thin.sound() * std::sqrt(((g + 1) * jump + g - 1) / (2 * g));
  if (speed > shock) return thin.density();
  if (speed > contact) return thin.density() * shock / (shock - contact);
  const double flow = yoke::clamp(2 * (dense.sound() + speed) / (g + 1), 0, contact);
  return dense.density() * yoke::math::pow(1 - (g - 1) / 2 * flow / dense.sound(), 2 / (g - 1));
}

/// Dense gas within `radius` of `centre`, where only the axes with a weight of 1 count.
Field start(const yoke::ExecutionSpace& exec, const Mesh& mesh, yoke::Indices<3> weight,
            double centre, double radius) {
  Field field(exec, mesh.extents(), "gas");
  const auto u = field.view();
  const Conserved<double> inside = conserved(dense), outside = conserved(thin);
  yoke::parallel_for(exec, "start", mesh.cells(), YOKE_KERNEL((Index b, Index i, Index j, Index k) {
                       const yoke::Indices<3> cell(i, j, k);
                       double squared = 0;
                       for (int d = 0; d < 3; ++d) {
                         const auto at = static_cast<double>(mesh.place(b)[d] * side + cell[d]);
                         squared += weight[d] != 0 ? (at + 0.5 - centre) * (at + 0.5 - centre) : 0;
                       }
                       for (int f = 0; f < fields; ++f) {
                         u(b, f, i, j, k) =
                             squared < radius * radius ? inside.of[f] : outside.of[f];
                       }
                     }));
  return field;
}

void evolve(const yoke::ExecutionSpace& exec, const Mesh& mesh, double time, Field& u) {
  Solver<double> solver(exec, mesh);
  Field next(exec, mesh.extents(), "gas");
  while (time > 0) {
    const double dt = yoke::min(solver.longest_step(u.view()), time);
    solver.advance(u.view(), dt, next.view());
    std::swap(u, next);
    time -= dt;
  }
}

/// The mean error of the density, in a tube of 96 cells.
double sod_error(const yoke::ExecutionSpace& exec, int axis) {
  constexpr Index blocks = 12;
  constexpr double length = blocks * side, time = 0.2 * length;
  auto along = yoke::Indices<3>::all(0);
  along[axis] = 1;
  Mesh mesh{{1, 1, 1}, side};
  mesh.blocks[axis] = blocks;
  Field field = start(exec, mesh, along, 0, length / 2);
  evolve(exec, mesh, time, field);

  const Field result = yoke::to_host(exec, field);
  const auto u = result.view();
  double error = 0;
  for (Index cell = 0; cell < blocks * side; ++cell) {
    const Index at = cell % side;
    error += std::abs(u(cell / side, 0, along[0] * at, along[1] * at, along[2] * at) -
                      sod_density((static_cast<double>(cell) + 0.5 - length / 2) / time));
  }
  return error / length;
}

/// A hash of every bit of the field.
std::uint64_t fingerprint(const yoke::ExecutionSpace& exec, const Field& field) {
  const auto x = yoke::view(field.data(), field.size(), field.memory_space());
  return yoke::parallel_reduce(exec, "fingerprint", x.size(), yoke::Sum<std::uint64_t>{},
                               YOKE_KERNEL((Index i) {
                                 std::uint64_t bits = 0;
                                 std::memcpy(&bits, &x(i), sizeof(bits));
                                 return yoke::Random(bits, i).below(UINT64_MAX);
                               }));
}

bool run() {
  const yoke::ExecutionSpace exec = yoke::select_space();
  bool right = true;
  for (int axis = 0; axis < 3; ++axis) {
    const double error = sod_error(exec, axis);
    std::printf("Sod's tube along axis %d: mean error of the density %.5f\n", axis, error);
    right = right && error < 0.007;  // A scheme of first order has about 0.02.
  }

  const Mesh mesh{{4, 4, 4}, side};
  Field field = start(exec, mesh, {1, 1, 1}, 2 * side, 5);
  const auto mass = [&] {
    return yoke::exact_sum(exec, yoke::slice(field, all, 0, all, all, all));
  };
  const double before = mass();
  evolve(exec, mesh, 3, field);
  const double change = mass() / before - 1;
  std::printf("blast: change of mass %.1e, fingerprint %016" PRIx64 "\n", change,
              fingerprint(exec, field));
  return right && std::abs(change) < 1e-9;
}

}  // namespace
}  // namespace euler

int main() {
  try {
    return euler::run() ? 0 : 1;
  } catch (const yoke::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

// Molecular dynamics of a Lennard-Jones liquid, with cell lists and a Langevin thermostat. After
// 1,000 steps, every atom has the same bits on every backend.
//
// The thermostat melts a crystal in the first 500 steps. In the rest it is off, and the energy must
// stay as it is. Lengths are in σ, energies in ε, and the mass is 1.
//
// Usage: md [SIDE], for a cube of 4·SIDE³ atoms. SIDE is from 5 to 400, and 6 by default.

#include <chrono>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <yoke/yoke.hpp>

using yoke::Index;

namespace {

constexpr double density = 0.8442;
constexpr double temperature = 1.44;
constexpr double cutoff = 2.5;
constexpr double dt = 0.004;
constexpr double friction = 4;
constexpr int steps = 1000;
constexpr std::uint64_t seed = 2718;

struct alignas(16) Vector {
  double x, y, z;

  YOKE_FUNCTION Vector plus(double factor, Vector other) const {
    return {yoke::fma(factor, other.x, x), yoke::fma(factor, other.y, y),
            yoke::fma(factor, other.z, z)};
  }

  YOKE_FUNCTION double square() const { return yoke::fma(x, x, yoke::fma(y, y, z * z)); }
};

using Vectors = yoke::Array<Vector>;

YOKE_FUNCTION Vector normal_vector(Index atom, int step) {
  yoke::Random random(seed, atom, step);
  return {random.normal<double>(), random.normal<double>(), random.normal<double>()};
}

/// The pair potential before its shift, given 1 / r².
YOKE_FUNCTION double pair_energy(double inverse) {
  const double sixth = inverse * inverse * inverse;
  return 4 * sixth * (sixth - 1);
}

/// A periodic cube, cut into cells that are no narrower than the cutoff.
struct Box {
  double length;
  int cells;  // Along a side.

  YOKE_FUNCTION double wrapped(double x) const {
    return x < 0 ? x + length : (x >= length ? x - length : x);
  }

  YOKE_FUNCTION int place(double x) const {
    const auto cell = static_cast<int>(x * (cells / length));
    return cell < cells ? cell : cells - 1;
  }

  YOKE_FUNCTION int cell_of(Vector r) const {
    return (place(r.x) * cells + place(r.y)) * cells + place(r.z);
  }
};

/// Atoms in the order of their cells.
struct CellList {
  Box box;
  yoke::View<const int> starts;
  yoke::View<const Vector> positions;

  /// Calls `visit(separation, 1 / r²)` for each other atom within the cutoff, in a fixed order.
  template <class Visit>
  YOKE_FUNCTION void for_neighbours(Index i, const Visit& visit) const {
    const Vector r = positions(i);
    const int n = box.cells;
    const int x = box.place(r.x), y = box.place(r.y), z = box.place(r.z);
    const auto images = [n](int cell) { return cell < 0 ? -1 : (cell < n ? 0 : 1); };
    for (int a = x - 1; a <= x + 1; ++a) {
      for (int b = y - 1; b <= y + 1; ++b) {
        for (int c = z - 1; c <= z + 1; ++c) {
          const int cell = ((a - n * images(a)) * n + b - n * images(b)) * n + c - n * images(c);
          const Vector image =
              r.plus(-box.length, {1.0 * images(a), 1.0 * images(b), 1.0 * images(c)});
          for (int j = starts(cell), end = starts(cell + 1); j < end; ++j) {
            const Vector apart = image.plus(-1, positions(j));
            const double square = apart.square();
            if (square < cutoff * cutoff && j != i) visit(apart, 1 / square);
          }
        }
      }
    }
  }
};

struct Liquid {
  yoke::ExecutionSpace exec;
  Index count;
  Box box;
  Vectors positions{exec, {count}, "positions"};
  Vectors velocities{exec, {count}, "velocities"};
  Vectors forces{exec, {count}, "forces"};
  Vectors spare{exec, {count}, "spare"};
  yoke::Array<int> cell_of{exec, {count}, "cell_of"};
  yoke::Array<int> order{exec, {count}, "order"};
  yoke::Array<int> starts{exec, {Index{box.cells} * box.cells * box.cells + 1}, "starts"};

  CellList list() const { return {box, starts.view(), positions.view()}; }
};

/// A face-centred cubic crystal with thermal velocities.
void set_start(Liquid& liquid, Index side) {
  const auto r = liquid.positions.view(), v = liquid.velocities.view();
  const auto cell_of = liquid.cell_of.view();
  const Box box = liquid.box;
  const double half = box.length / static_cast<double>(2 * side);
  const double thermal = std::sqrt(temperature);
  yoke::parallel_for(liquid.exec, "start", liquid.count, YOKE_KERNEL((Index i) {
                       const Index cube = i / 4, a = i % 2, b = i / 2 % 2;
                       const auto at = [=](Index whole, Index halves) {
                         return (static_cast<double>(2 * whole + halves) + 0.5) * half;
                       };
                       r(i) = {at(cube / (side * side), a), at(cube / side % side, b),
                               at(cube % side, a ^ b)};
                       v(i) = Vector{}.plus(thermal, normal_vector(i, 0));
                       cell_of(i) = box.cell_of(r(i));
                     }));
}

/// Sorts the atoms by cell, finds the forces, and adds `kick` times those to the velocities.
void find_forces(Liquid& liquid, double kick) {
  yoke::bin(liquid.exec, liquid.cell_of, liquid.starts, liquid.order);
  for (Vectors* vectors : {&liquid.positions, &liquid.velocities}) {
    yoke::gather(liquid.exec, liquid.order, *vectors, liquid.spare);
    std::swap(*vectors, liquid.spare);
  }
  const CellList list = liquid.list();
  const auto v = liquid.velocities.view(), f = liquid.forces.view();
  yoke::parallel_for(liquid.exec, "forces", liquid.count, YOKE_KERNEL((Index i) {
                       Vector force{};
                       list.for_neighbours(i, [&](Vector apart, double inverse) {
                         const double sixth = inverse * inverse * inverse;
                         force = force.plus(yoke::fma(48.0, sixth, -24.0) * sixth * inverse, apart);
                       });
                       f(i) = force;
                       v(i) = v(i).plus(kick, force);
                     }));
}

/// Leimkuhler and Matthews's BAOAB scheme, which without the thermostat is velocity Verlet.
void advance(Liquid& liquid, int step, bool thermostat) {
  const auto r = liquid.positions.view(), v = liquid.velocities.view(), f = liquid.forces.view();
  const auto cell_of = liquid.cell_of.view();
  const Box box = liquid.box;
  const double damping = yoke::math::expm1(-friction * dt);
  const double noise = std::sqrt(-temperature * yoke::math::expm1(-2 * friction * dt));
  yoke::parallel_for(liquid.exec, "move", liquid.count, YOKE_KERNEL((Index i) {
                       Vector velocity = v(i).plus(dt / 2, f(i));
                       Vector next = r(i).plus(dt / 2, velocity);
                       if (thermostat) {
                         velocity =
                             velocity.plus(damping, velocity).plus(noise, normal_vector(i, step));
                       }
                       next = next.plus(dt / 2, velocity);
                       next = {box.wrapped(next.x), box.wrapped(next.y), box.wrapped(next.z)};
                       r(i) = next;
                       v(i) = velocity;
                       cell_of(i) = box.cell_of(next);
                     }));
  find_forces(liquid, dt / 2);
}

/// For each atom.
struct Energy {
  double kinetic;
  double total;
};

Energy energy_of(const Liquid& liquid) {
  const CellList list = liquid.list();
  const auto v = liquid.velocities.view();
  const double shift = pair_energy(1 / (cutoff * cutoff));
  const yoke::ExactSum<double> sum;
  const double kinetic =
      yoke::parallel_reduce(liquid.exec, "kinetic", liquid.count, sum,
                            YOKE_KERNEL((Index i) { return v(i).square() / 2; }));
  const double potential = yoke::parallel_reduce(
      liquid.exec, "potential", liquid.count, sum, YOKE_KERNEL((Index i) {
        double mine = 0;
        list.for_neighbours(i,
                            [&](Vector, double inverse) { mine += pair_energy(inverse) - shift; });
        return mine / 2;
      }));
  const auto atoms = static_cast<double>(liquid.count);
  return {kinetic / atoms, (kinetic + potential) / atoms};
}

/// A hash of every bit of every position and velocity.
std::uint64_t fingerprint(const Liquid& liquid) {
  const auto r = liquid.positions.view(), v = liquid.velocities.view();
  return yoke::parallel_reduce(
      liquid.exec, "fingerprint", liquid.count, yoke::Sum<std::uint64_t>{}, YOKE_KERNEL((Index i) {
        const double numbers[] = {r(i).x, r(i).y, r(i).z, v(i).x, v(i).y, v(i).z};
        std::uint64_t hash = i;
        for (const double number : numbers) {
          std::uint64_t bits = 0;
          std::memcpy(&bits, &number, sizeof(bits));
          hash = yoke::Random(hash, bits).below(UINT64_MAX);
        }
        return hash;
      }));
}

bool run(Index side) {
  const yoke::ExecutionSpace exec = yoke::select_space();
  const Index count = 4 * side * side * side;
  const double length = yoke::math::cbrt(static_cast<double>(count) / density);
  Liquid liquid{exec, count, {length, static_cast<int>(length / cutoff)}};
  set_start(liquid, side);
  find_forces(liquid, 0);
  exec.fence();

  const auto start = std::chrono::steady_clock::now();
  for (int step = 1; step <= steps / 2; ++step) advance(liquid, step, true);
  const Energy melted = energy_of(liquid);
  for (int step = steps / 2 + 1; step <= steps; ++step) advance(liquid, step, false);
  const Energy last = energy_of(liquid);
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;

  const double reached = melted.kinetic * 2 / 3;
  const double drift = (last.total - melted.total) / melted.kinetic;
  std::fprintf(stderr, "md on %s: %.1f us a step\n", exec.name().c_str(), time.count() / steps);
  std::printf("%lld atoms: temperature %.4f for %.2f, energy drift %.1e of the kinetic energy\n",
              static_cast<long long>(count), reached, temperature, drift);
  std::printf("fingerprint after %d steps: %016" PRIx64 "\n", steps, fingerprint(liquid));
  return std::abs(reached / temperature - 1) < 0.15 && std::abs(drift) < 1e-3;
}

}  // namespace

int main(int argc, char** argv) {
  char* rest = nullptr;
  const long side = argc > 1 ? std::strtol(argv[1], &rest, 10) : 6;
  if (argc > 2 || side < 5 || side > 400 || (rest != nullptr && *rest != 0)) {
    std::fprintf(stderr, "usage: md [SIDE], with a whole SIDE from 5 to 400\n");
    return 2;
  }
  try {
    return run(side) ? 0 : 1;
  } catch (const yoke::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

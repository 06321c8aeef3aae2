// The two-stream instability, in an electrostatic particle-in-cell code of one dimension. Each rank
// has a block of the grid and the electrons in it. After 1,000 steps, every electron has the same
// bits on any number of ranks and any mix of CPUs and GPUs.
//
// Two cold beams cross at speeds of ±1, and the plasma frequency is 1. The box holds one wave of
// the mode that grows fastest, at the rate 1/√8.
//
// Usage: mpirun -np 4 pic [POWER], for 2^POWER electrons. POWER is from 12 to 30, and 15 by
// default.

#include <chrono>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numbers>
#include <utility>
#include <vector>
#include <yoke/mpi.hpp>
#include <yoke/yoke.hpp>

using yoke::between;
using yoke::Index;

namespace {

constexpr int cells = 256;
constexpr int most_ranks = 32;                      // No electron crosses a block in one step.
constexpr double wave_number = 0.6123724356957945;  // √(3/8)
constexpr double angle_per_cell = 2 * std::numbers::pi / cells;
constexpr double dx = angle_per_cell / wave_number;
constexpr double dt = 0.05;
constexpr int steps = 1000;
constexpr int growth_starts = 320;
constexpr int growth_ends = 520;
constexpr std::uint64_t seed = 1618;

struct alignas(16) Electron {
  double x;  // In cells, from 0 to below their number.
  double v;
};

YOKE_FUNCTION double wrapped(double x) {
  if (x < 0) x += cells;
  return x < cells ? x : x - cells;
}

struct Plasma {
  yoke::ExecutionSpace exec;
  Index total;
  yoke::mpi::Decomposition<1> grid{MPI_COMM_WORLD, {cells}, {true}};
  Index begin = grid.begin()[0];
  Index end = begin + grid.extents()[0];

  // The beams bunch, so one rank has room for all.
  Index count = 0;
  yoke::Array<Electron> electrons{exec, {total}, "electrons"};
  yoke::Array<Electron> spare{exec, {total}, "spare"};
  yoke::Array<int> chosen{exec, {total}, "chosen"};

  yoke::mpi::ScatterSum<double, 1> shares{exec, grid, 1, 1.0, "shares"};
  yoke::Array<double> own_numbers{exec, shares.extents(), "own numbers"};
  yoke::Array<double> numbers{exec, {cells}, "numbers"};  // Of electrons, at each node.
  yoke::Array<double> midway{
      exec, {cells}, "midway"};  // The field past each node, plus a constant.
  yoke::Array<double, 0> offset{exec, {}, "offset"};
  yoke::Array<double> field{exec, {cells + 1}, "field"};
};

/// Copies the electrons for which `wanted` holds to the front of `spare`, and returns them.
template <class Wanted>
yoke::View<Electron> select(Plasma& plasma, const Wanted& wanted) {
  const Index kept = yoke::compact(plasma.exec, "select", plasma.count, wanted, plasma.chosen);
  const auto selected = yoke::slice(plasma.spare, between(0, kept));
  yoke::gather(plasma.exec, yoke::slice(plasma.chosen, between(0, kept)), plasma.electrons,
               selected);
  return selected;
}

void drop_strangers(Plasma& plasma) {
  const auto e = plasma.electrons.view();
  const auto begin = static_cast<double>(plasma.begin), end = static_cast<double>(plasma.end);
  plasma.count =
      select(plasma, YOKE_KERNEL((Index i) { return e(i).x >= begin && e(i).x < end; })).size();
  std::swap(plasma.electrons, plasma.spare);
}

/// Even beams, with a faint ripple and fainter noise.
void set_start(Plasma& plasma) {
  const auto e = plasma.electrons.view();
  const double gap = cells / static_cast<double>(plasma.total);
  plasma.count = plasma.total;
  yoke::parallel_for(plasma.exec, "start", plasma.total, YOKE_KERNEL((Index i) {
                       const double x = (static_cast<double>(i) + 0.5) * gap;
                       const double beam = i % 2 == 0 ? 1 : -1;
                       e(i) = {wrapped(x + 1e-4 * yoke::math::sin(angle_per_cell * x)),
                               beam + 1e-5 * yoke::Random(seed, i).normal<double>()};
                     }));
  drop_strangers(plasma);
}

/// Shares each electron between its two nodes. Every rank gets the totals of all nodes.
void deposit(Plasma& plasma) {
  const auto e = plasma.electrons.view();
  const auto into = plasma.shares.view();
  const Index ghost = plasma.begin - 1;
  yoke::parallel_for(plasma.exec, "deposit", plasma.count, YOKE_KERNEL((Index i) {
                       const auto node = static_cast<int>(e(i).x);
                       const double past = e(i).x - node;
                       into(node - ghost) += 1 - past;
                       into(node - ghost + 1) += past;
                     }));
  plasma.shares.collect(plasma.own_numbers);

  // Each node is 0 on all ranks but one, so their bits can be merged.
  std::vector<double> all(cells);
  yoke::copy(plasma.exec, yoke::slice(plasma.own_numbers, between(1, plasma.end - ghost)),
             yoke::slice(yoke::view(all), between(plasma.begin, plasma.end)));
  MPI_Allreduce(MPI_IN_PLACE, all.data(), cells, MPI_UINT64_T, MPI_BOR, plasma.grid.comm());
  yoke::copy(plasma.exec, yoke::view(all), plasma.numbers);
}

/// Gauss's law, with fixed ions and a mean field of 0.
void solve(Plasma& plasma) {
  const auto numbers = plasma.numbers.view(), midway = plasma.midway.view(),
             field = plasma.field.view();
  const auto offset = plasma.offset.view();
  const double weight = cells / static_cast<double>(plasma.total);
  yoke::parallel_scan(plasma.exec, "gauss", cells, yoke::Scan::inclusive, yoke::Sum<double>{},
                      YOKE_KERNEL((Index j) { return (1 - weight * numbers(j)) * dx; }),
                      YOKE_KERNEL((Index j, double sum) { midway(j) = sum; }), yoke::no_total);
  yoke::exact_sum(plasma.exec, plasma.midway, plasma.offset);
  yoke::parallel_for(plasma.exec, "field", cells + 1, YOKE_KERNEL((Index j) {
                       field(j) = (midway((j + cells - 1) % cells) + midway(j % cells)) / 2 -
                                  offset() / cells;
                     }));
}

void push(Plasma& plasma) {
  const auto e = plasma.electrons.view();
  const auto field = plasma.field.view();
  yoke::parallel_for(plasma.exec, "push", plasma.count, YOKE_KERNEL((Index i) {
                       const Electron old = e(i);
                       const auto node = static_cast<int>(old.x);
                       const double v =
                           old.v -
                           dt * (field(node) + (old.x - node) * (field(node + 1) - field(node)));
                       e(i) = {wrapped(old.x + v * (dt / dx)), v};
                     }));
}

/// Hands the electrons that have left the block to the neighbours.
void migrate(Plasma& plasma) {
  if (plasma.grid.blocks()[0] == 1) return;
  MPI_Comm comm = plasma.grid.comm();
  const auto e = plasma.electrons.view();
  const auto begin = static_cast<double>(plasma.begin), end = static_cast<double>(plasma.end);
  std::vector<Electron> arrived;
  for (const int way : {-1, 1}) {
    const auto leaving = select(plasma, YOKE_KERNEL((Index i) {
                                  return (e(i).x < begin || e(i).x >= end) && e(i).v * way > 0;
                                }));
    std::vector<Electron> sent(leaving.size());
    yoke::copy(plasma.exec, leaving, yoke::view(sent));

    int from = 0, to = 0;
    MPI_Cart_shift(comm, 0, way, &from, &to);
    const auto going = static_cast<int>(sent.size());
    int coming = 0;
    MPI_Sendrecv(&going, 1, MPI_INT, to, 0, &coming, 1, MPI_INT, from, 0, comm, MPI_STATUS_IGNORE);
    arrived.resize(arrived.size() + coming);
    MPI_Sendrecv(sent.data(), 2 * going, MPI_DOUBLE, to, 0,
                 arrived.data() + arrived.size() - coming, 2 * coming, MPI_DOUBLE, from, 0, comm,
                 MPI_STATUS_IGNORE);
  }
  drop_strangers(plasma);
  const Index stayed = std::exchange(plasma.count, plasma.count + std::ssize(arrived));
  yoke::copy(plasma.exec, yoke::view(arrived),
             yoke::slice(plasma.electrons, between(stayed, plasma.count)));
}

/// Of the field's longest wave.
double amplitude(const Plasma& plasma) {
  const auto field = plasma.field.view();
  const auto part = [&](double phase) {
    return yoke::parallel_reduce(
        plasma.exec, "amplitude", cells, yoke::ExactSum<double>{}, YOKE_KERNEL((Index j) {
          return field(j) * yoke::math::cos(angle_per_cell * static_cast<double>(j) + phase);
        }));
  };
  return yoke::math::hypot(part(0), part(std::numbers::pi / 2));
}

/// A hash of every bit of every electron, in any order.
std::uint64_t fingerprint(const Plasma& plasma) {
  const auto e = plasma.electrons.view();
  const yoke::Sum<std::uint64_t> sum;
  const std::uint64_t mine =
      yoke::parallel_reduce(plasma.exec, "fingerprint", plasma.count, sum, YOKE_KERNEL((Index i) {
                              std::uint64_t bits[2] = {};
                              std::memcpy(bits, &e(i), sizeof(bits));
                              return yoke::Random(bits[0], bits[1]).below(UINT64_MAX);
                            }));
  return yoke::mpi::all_reduce(plasma.grid.comm(), sum, mine);
}

bool run(int rank, Index total) {
  Plasma plasma{yoke::mpi::select_space(MPI_COMM_WORLD), total};
  set_start(plasma);

  const auto start = std::chrono::steady_clock::now();
  double early = 0;
  double late = 0;
  for (int step = 0; step < steps; ++step) {
    deposit(plasma);
    solve(plasma);
    if (step == growth_starts) early = amplitude(plasma);
    if (step == growth_ends) late = amplitude(plasma);
    push(plasma);
    migrate(plasma);
  }
  plasma.exec.fence();
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;

  const double rate = yoke::math::log(late / early) / ((growth_ends - growth_starts) * dt);
  const double theory = yoke::math::rsqrt(8.0);
  const std::uint64_t hash = fingerprint(plasma);
  std::fprintf(stderr, "rank %d on %s: %.1f us a step\n", rank, plasma.exec.name().c_str(),
               time.count() / steps);
  if (rank == 0) {
    std::printf("%lld electrons: growth rate %.4f for %.4f\n", static_cast<long long>(total), rate,
                theory);
    std::printf("fingerprint after %d steps: %016" PRIx64 "\n", steps, hash);
  }
  return std::abs(rate / theory - 1) < 0.02;
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  char* rest = nullptr;
  const long power = argc > 1 ? std::strtol(argv[1], &rest, 10) : 15;
  int status = 2;
  if (argc > 2 || power < 12 || power > 30 || (rest != nullptr && *rest != 0) ||
      ranks > most_ranks) {
    if (rank == 0) {
      std::fprintf(stderr,
                   "usage: pic [POWER], with a whole POWER from 12 to 30, on at most %d ranks\n",
                   most_ranks);
    }
  } else {
    try {
      status = run(rank, Index{1} << power) ? 0 : 1;
    } catch (const yoke::Error& error) {
      std::fprintf(stderr, "%s\n", error.what());
      MPI_Abort(MPI_COMM_WORLD, 1);  // The other ranks may be waiting for this one.
    }
  }
  MPI_Finalize();
  return status;
}

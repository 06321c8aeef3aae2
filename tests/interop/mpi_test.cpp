// Every rank runs every test, on the backend that its own YOKE_BACKEND names.

#define DOCTEST_CONFIG_IMPLEMENT
#include "yoke/mpi.hpp"

#include "cuda_support.hpp"
#include "placement.hpp"
#include "support/run_tests.hpp"
#include "support/scratch.hpp"
#include "support/support.hpp"
#include "yoke/core/message.hpp"

namespace test {
namespace {

namespace mpi = yoke::mpi;
using yoke::Extents;
using yoke::Indices;

int rank = 0;
int ranks = 0;

bool is_current = false;
std::array<int, 2> calls_by_currency{};

int counted(int status) {
  ++calls_by_currency[is_current];
  return status;
}

ExecutionSpace my_space() { return mpi::select_space(MPI_COMM_WORLD); }

template <int Rank, class Visit>
void for_points(const Indices<Rank>& begin, const Indices<Rank>& end, const Visit& visit) {
  const auto box = yoke::detail::make_box("points", yoke::Range<Rank>(begin, end));
  for (Index number = 0; number < box.count; ++number) visit(box.point(number));
}

/// A field on the host, in which each cell of the grid has a value of its own.
template <int Rank>
struct Picture {
  const mpi::Decomposition<Rank>& grid;
  std::array<bool, Rank> periodic;
  Index width;
  Extents<Rank> extents;

  /// -1 for a ghost cell that `most_crossings` faces do not reach.
  std::vector<std::int32_t> values(int most_crossings, int round) const {
    std::vector<std::int32_t> result;
    for_points(Indices<Rank>::all(0), extents, [&](const Indices<Rank>& at) {
      Index value = round;
      int crossings = 0;
      for (int d = 0; d < Rank; ++d) {
        const Index cells = grid.cells()[d];
        const Index global = grid.begin()[d] + at[d] - width;
        if (at[d] < width || at[d] >= extents[d] - width) ++crossings;
        if (!periodic[d] && (global < 0 || global >= cells)) crossings += Rank + 1;
        value = value * cells + (global + cells) % cells;
      }
      result.push_back(crossings <= most_crossings ? static_cast<std::int32_t>(value) : -1);
    });
    return result;
  }

  Index place(const Indices<Rank>& at) const {
    Index number = 0;
    for (int d = 0; d < Rank; ++d) number = number * extents[d] + at[d];
    return number;
  }
};

template <int Rank, Layout L>
void check_exchanges(const Extents<Rank>& cells, std::uint64_t seed) {
  CAPTURE(seed);
  const ExecutionSpace exec = my_space();
  Random random(seed);
  std::array<bool, Rank> periodic{};
  for (bool& wraps : periodic) wraps = random.coin();
  const bool corners = random.coin();
  const Index width = random.integer(1, 2);
  const mpi::Decomposition<Rank> grid(MPI_COMM_WORLD, cells, periodic);
  mpi::Halo<std::int32_t, Rank, L> halo(exec, grid, width,
                                        corners ? mpi::Stencil::box : mpi::Stencil::star);
  const Picture<Rank> picture{grid, periodic, width, halo.extents()};
  Array<std::int32_t, Rank, L> field(exec, halo.extents());
  const auto reset = [&](int round) {
    const auto owned = picture.values(0, round);
    yoke::copy(exec, yoke::view<Rank>(owned, halo.extents()), field);
  };
  reset(0);
  halo.exchange(field);
  CHECK(download(field, exec) == picture.values(corners ? Rank : 1, 0));

  // When a range is handed out, the stencil of each of its cells must be in place.
  reset(1);
  const auto whole = picture.values(corners ? Rank : 1, 1);
  std::vector<int> visits(whole.size());
  int stale = 0;
  int early_cells = 0;
  halo.overlap(field, [&](const yoke::Range<Rank, L>& part) {
    const auto now = download(field, exec);
    for_points(part.begin(), part.end(), [&](const Indices<Rank>& at) {
      ++visits[picture.place(at)];
      early_cells += now != whole ? 1 : 0;
      for (int side = 0; side < 2 * Rank; ++side) {
        Indices<Rank> near = at;
        near[side / 2] += side % 2 == 0 ? width : -width;
        stale += now[picture.place(near)] != whole[picture.place(near)] ? 1 : 0;
      }
    });
  });
  CHECK(stale == 0);
  const auto owned = picture.values(0, 1);
  CHECK(std::equal(visits.begin(), visits.end(), owned.begin(),
                   [](int count, std::int32_t value) { return count == (value >= 0 ? 1 : 0); }));
  bool has_interior = whole != owned;
  for (int d = 0; d < Rank; ++d) has_interior = has_interior && grid.extents()[d] > 2 * width;
  CHECK((early_cells > 0 || !has_interior));
}

TEST_CASE("a halo holds the neighbours' cells, and the interior does not wait for it") {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    check_exchanges<1, Layout::row_major>({13}, seed);
    check_exchanges<2, Layout::row_major>({13, 11}, 10 + seed);
    check_exchanges<2, Layout::column_major>({7, 19}, 20 + seed);
    check_exchanges<3, Layout::row_major>({9, 11, 10}, 30 + seed);
    check_exchanges<3, Layout::column_major>({5, 12, 13}, 40 + seed);
  }
}

TEST_CASE("two halos with large messages can be in flight, and follow queued work") {
  const ExecutionSpace exec = my_space();
  const mpi::Decomposition<2> grid(MPI_COMM_WORLD, {2 * ranks, 200'000}, {true, false}, {0, 1});
  mpi::Halo<double, 2> first(exec, grid);
  mpi::Halo<double, 2> second(exec, grid);
  Array<double, 2> u(exec, first.extents());
  Array<double, 2> v(exec, first.extents());
  const auto ghosts = [](Array<double, 2>& field) {
    return yoke::slice(field, 0, yoke::between(1, 200'001));
  };
  const int below = (rank + ranks - 1) % ranks;
  for (int round = 1; round <= 5; ++round) {
    yoke::fill(exec, round * (rank + 1), u);
    yoke::fill(exec, -round * (rank + 1), v);
    first.start(u);
    second.start(v);
    second.finish();
    first.finish();
    CHECK(yoke::sum(exec, ghosts(u)) == 2e5 * round * (below + 1));
    CHECK(yoke::sum(exec, ghosts(v)) == -2e5 * round * (below + 1));
  }
  first.start(u);  // Its destructor must wait.
}

/// A queue of the CPU's that knows when it is the thread's current processor, as a GPU would be.
class Watched final : public yoke::detail::Backend {
 public:
  explicit Watched(const ExecutionSpace& real)
      : Backend(real.kind(), "watched", real.backend().kernels()), real_(real) {}

  void as_current(yoke::detail::FunctionRef<void()> work) const override {
    is_current = true;
    work();
    is_current = false;
  }

  std::shared_ptr<Backend> new_queue() const override { return real_.backend().new_queue(); }
  void fence() override {}
  std::shared_ptr<yoke::detail::Marker> mark(yoke::detail::Timed timed) override {
    return real_.backend().mark(timed);
  }
  yoke::detail::Pool& pool(MemorySpace space) override { return real_.backend().pool(space); }
  void zero(void* data, std::size_t bytes, MemorySpace) override { std::memset(data, 0, bytes); }
  const char* obstacle(const void*, yoke::detail::Location, yoke::detail::Use) const override {
    return nullptr;
  }

 private:
  ExecutionSpace real_;
};

TEST_CASE("a halo's processor is current whenever MPI may touch its buffers") {
  const ExecutionSpace exec(std::make_shared<Watched>(yoke::select_space("serial")));
  mpi::Halo<double, 1> halo(exec, mpi::Decomposition<1>(MPI_COMM_WORLD, {100}, {true}));
  Array<double> field(exec, halo.extents());
  calls_by_currency = {};
  halo.overlap(field, [](const auto&) {});
  CHECK(calls_by_currency[false] == 0);
  CHECK(calls_by_currency[true] >= 6);
}

TEST_CASE("only an MPI whose answer holds is asked about CUDA") {
  using yoke::detail::mpi::answers_about_cuda;
  CHECK(answers_about_cuda("Open MPI v5.0.7, package: Open MPI, ident: 5.0.7"));
  CHECK(answers_about_cuda("MPICH Version:\t4.0.2\nMPICH Release date:\tThu Apr  7"));
  CHECK_FALSE(answers_about_cuda("Open MPI v4.1.4, package: Debian OpenMPI"));
  CHECK_FALSE(answers_about_cuda("MPICH Version:\t3.4.3\n"));
  CHECK_FALSE(answers_about_cuda("MVAPICH2 Version      :\t2.3.7"));
}

TEST_CASE("reductions combine in rank order") {
  struct Digits {
    using Value = int;
    static int identity() { return 0; }
    static int combine(int a, int b) { return 10 * a + b; }
  };
  CHECK(mpi::all_reduce(MPI_COMM_WORLD, Digits{}, rank + 1) ==
        std::stoi(std::string("123456789").substr(0, ranks)));

  const ExecutionSpace exec = my_space();
  const ExecutionSpace plain = yoke::select_space("serial");
  const auto part = [](int of) { return Random(of).reals<float>(of == 1 ? 0 : 5000 + of); };
  std::array<float, 6> expected{0, 0, 0, 0, inf<float>, -inf<float>};
  for (int other = 0; other < ranks; ++other) {
    const auto values = part(other);
    const auto x = yoke::view(values);
    expected = {expected[0] + yoke::sum(plain, x),
                expected[1] + yoke::dot(plain, x, x),
                expected[2] + yoke::norm1(plain, x),
                std::max(expected[3], yoke::norm_max(plain, x)),
                std::min(expected[4], yoke::minimum(plain, x)),
                std::max(expected[5], yoke::maximum(plain, x))};
  }
  auto x = upload(part(rank), exec);
  MPI_Comm all = MPI_COMM_WORLD;
  CHECK(std::array{mpi::sum(all, exec, x), mpi::dot(all, exec, x, x), mpi::norm1(all, exec, x),
                   mpi::norm_max(all, exec, x), mpi::minimum(all, exec, x),
                   mpi::maximum(all, exec, x)} == expected);
  yoke::scale(exec, 1e30, x);
  CHECK(mpi::norm2(all, exec, x) / 1e30 == doctest::Approx(std::sqrt(expected[1])));
}

TEST_CASE("a grid is cut where it costs least") {
  const mpi::Decomposition<3> slab(MPI_COMM_WORLD, {1, 1000, 4});
  CHECK(slab.blocks() == Extents<3>(1, ranks, 1));
  CHECK(mpi::all_reduce(slab.comm(), yoke::Sum<Index>{}, slab.extents()[1]) == 1000);
  const mpi::Decomposition<2> square(MPI_COMM_WORLD, {64, 64});
  CHECK(square.blocks() == (ranks == 4 ? Extents<2>(2, 2) : Extents<2>(ranks, 1)));
}

TEST_CASE("one rank's mistake is every rank's error") {
  const ExecutionSpace exec = my_space();
  const bool last = rank == ranks - 1;
  MPI_Comm all = MPI_COMM_WORLD;
  CHECK_ERROR("rank " + std::to_string(ranks - 1) + ": select_space: unknown backend",
              mpi::select_space(all, last ? "tpu" : "cpu"));
  CHECK_THROWS_AS(mpi::select_space(all, last ? "cuda:200" : "serial"), yoke::NoGpu);
  CHECK_ERROR("MPI_COMM_NULL", mpi::select_space(MPI_COMM_NULL));
  CHECK_ERROR("cannot be cut", mpi::Decomposition<1>(all, {ranks - 1}));
  CHECK_ERROR("as 5x0", mpi::Decomposition<2>(all, {50, 50}, {}, {5, 0}));
  const mpi::Decomposition<1> grid(all, {2 * ranks - 1}, {true});
  CHECK_ERROR("less than the width of 2", mpi::Halo<float, 1>(exec, grid, 2));
  CHECK_ERROR("at least 1", mpi::Halo<float, 1>(exec, grid, 0));
  if (ranks > 1) {
    CHECK_ERROR("differ from those of rank 0", mpi::Decomposition<1>(all, {last ? 9 : 8}));
    CHECK_ERROR("differ from those of rank 0", mpi::Halo<float, 1>(exec, grid, last ? 2 : 1));
  }
  {
    const ScopedVariable buffers("YOKE_MPI_BUFFERS", last ? "fast" : "auto");
    CHECK_ERROR("YOKE_MPI_BUFFERS is \"fast\"", mpi::Halo<float, 1>(exec, grid));
  }

  mpi::Halo<float, 1> halo(exec, grid);
  Array<float> field(exec, halo.extents());
  Array<float> bare(exec, grid.extents());
  CHECK_ERROR("make it with the Halo's extents()", halo.start(bare));
  CHECK_ERROR("without start", halo.finish());
  halo.start(field);
  CHECK_ERROR("called twice", halo.start(field));
  halo.finish();
  CHECK_ERROR("mine", halo.overlap(field, [](auto) { throw yoke::Error("mine"); }));
  halo.exchange(field);
}

TEST_CASE("ranks take GPUs in turn, and divide the cores that they share") {
  using yoke::detail::mpi::Claim;
  const auto claim = [](Claim::Want want, int first, int last) {
    Claim result{want, {}};
    for (int core = first; core <= last; ++core) CPU_SET(core, &result.cores);
    return result;
  };
  const Claim gpu = claim(Claim::Want::gpu, 0, 15);
  const Claim left = claim(Claim::Want::cores, 0, 7);
  const std::vector claims{gpu, left, gpu, left, claim(Claim::Want::cores, 8, 15), gpu};
  using yoke::detail::mpi::gpu_for;
  using yoke::detail::mpi::threads_for;
  CHECK(std::array{gpu_for(claims, 0, 2), gpu_for(claims, 2, 2), gpu_for(claims, 5, 2)} ==
        std::array{0, 1, 0});
  CHECK(std::array{threads_for(claims, 1, 8), threads_for(claims, 4, 8)} == std::array{4, 8});

  if (yoke::detail::environment("OMP_NUM_THREADS").empty()) {  // The tests' ranks are not bound.
    CHECK(mpi::select_space(MPI_COMM_WORLD, "cpu").threads() ==
          std::max(yoke::cpu_info().threads / ranks, 1));
  }
  CHECK(mpi::select_space(MPI_COMM_WORLD, "cpu:3").threads() == 3);
}

}  // namespace
}  // namespace test

// MPI's profiling interface lets a program stand between a library and MPI.
// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  return test::counted(PMPI_Isend(data, count, type, to, tag, comm, request));
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request* request) {
  return test::counted(PMPI_Irecv(data, count, type, from, tag, comm, request));
}

int MPI_Testall(int count, MPI_Request requests[], int* done, MPI_Status statuses[]) {
  return test::counted(PMPI_Testall(count, requests, done, statuses));
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status* statuses) {
  return test::counted(PMPI_Waitall(count, requests, statuses));
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

int main(int argc, char** argv) {
  if (!test::contains(test::error_of(test::my_space), "MPI is not running")) return 1;
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &test::rank);
  MPI_Comm_size(MPI_COMM_WORLD, &test::ranks);
  const yoke::mpi::Decomposition<1> outlives_mpi(MPI_COMM_WORLD, {100});
  const int failed = test::run_tests(argc, argv);
  MPI_Finalize();
  return failed;
}

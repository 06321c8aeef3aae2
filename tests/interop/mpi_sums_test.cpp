// Sums that do not depend on the number of ranks.

#include "yoke/mpi.hpp"

#include "support/terms.hpp"

namespace test::sums {

namespace mpi = yoke::mpi;
using yoke::Extents;
using yoke::Indices;

/// The terms that a seeded draw gives to this rank. Some ranks may get none.
template <class T>
std::vector<T> my_part(const std::vector<T>& terms, std::uint64_t seed) {
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  Random random(seed);
  std::vector<T> mine;
  for (const T term : terms) {
    if (random.integer(0, ranks - 1) == rank) mine.push_back(term);
  }
  return mine;
}

template <class T>
void check_total(const std::vector<T>& terms, T expected) {
  const ExecutionSpace exec = mpi::select_space(MPI_COMM_WORLD);
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const auto x = upload(my_part(terms, seed), exec);
    const auto mine = x.view();
    CHECK(same(mpi::exact_sum(MPI_COMM_WORLD, exec, x), expected));
    CHECK(same(mpi::parallel_reduce(MPI_COMM_WORLD, exec, "total", x.size(), yoke::ExactSum<T>{},
                                    YOKE_KERNEL((Index i) { return mine(i); })),
               expected));
    CHECK(
        same(mpi::exact_dot(MPI_COMM_WORLD, exec, x, x),
             yoke::exact_dot(yoke::select_space("serial"), yoke::view(terms), yoke::view(terms))));
  }
}

TEST_CASE("exact sums over ranks round once") {
  check_total<double>({1e100, 1, -1e100, 0x1p-53, 0x1p-200}, 1 + 0x1p-52);
  check_total<double>({-1e308, -1e308, 1e308}, -1e308);
  check_total<double>({inf<double>, 1, -inf<double>}, nan<double>);
  check_total<float>({-inf<float>, 1, -inf<float>}, -inf<float>);
  check_total<float>({}, 0);
  Random random(1);
  const auto terms = spread_terms<float>(random, 3000, 40);
  check_total(terms, yoke::exact_sum(yoke::select_space("serial"), yoke::view(terms)));
}

/// Each cell of the grid adds a term to each cell within `width` of it.
template <int Rank>
struct Spreading {
  Extents<Rank> cells;
  Index width;

  YOKE_FUNCTION Index reach() const { return 2 * width + 1; }
  YOKE_FUNCTION Index offsets() const {
    return (Rank > 1 ? reach() : 1) * (Rank > 2 ? reach() : 1) * reach();
  }

  /// Calls `add(target, term)` for a source, given by its number in a block. The target counts from
  /// the block's first ghost.
  template <class Add>
  YOKE_FUNCTION void spread(Indices<Rank> begin, Extents<Rank> block, Index source,
                            const Add& add) const {
    Index id = 0;
    Indices<Rank> at = begin;
    for (int d = 0; d < Rank; source /= block[d++]) {
      at[d] = source % block[d];
      id = id * cells[d] + begin[d] + at[d];
    }
    yoke::Random random(1, id);
    for (Index offset = 0; offset < offsets(); ++offset) {
      Indices<Rank> target = at;
      for (Index d = 0, rest = offset; d < Rank; ++d, rest /= reach()) {
        target[static_cast<int>(d)] += rest % reach();
      }
      add(target, random.uniform() - 0.5);
    }
  }
};

template <int Rank>
Index product_of(const Extents<Rank>& extents) {
  Index product = 1;
  for (int d = 0; d < Rank; ++d) product *= extents[d];
  return product;
}

template <int Rank, Layout L>
struct SpreadKernel {
  Spreading<Rank> spreading;
  Indices<Rank> begin;
  Extents<Rank> block;
  yoke::ScatterView<double, Rank, L> into;

  YOKE_FUNCTION void operator()(Index source) const {
    spreading.spread(begin, block, source, [this](Indices<Rank> at, double term) {
      if constexpr (Rank == 1) into(at[0]) += term;
      if constexpr (Rank == 2) into(at[0], at[1]) += term;
      if constexpr (Rank == 3) into(at[0], at[1], at[2]) += term;
    });
  }
};

template <int Rank, Layout L>
void check_scatter(const Extents<Rank>& cells, std::uint64_t seed) {
  CAPTURE(seed);
  const ExecutionSpace exec = mpi::select_space(MPI_COMM_WORLD);
  std::array<bool, Rank> periodic{};
  for (int d = 0; d < Rank; ++d) periodic[d] = (seed >> d & 1) != 0;
  const Index width = 1 + static_cast<Index>(seed / 3 % 2);
  const Spreading<Rank> spreading{cells, width};
  const mpi::Decomposition<Rank> grid(MPI_COMM_WORLD, cells, periodic);
  mpi::ScatterSum<double, Rank, L> scatter(exec, grid, width, 0.5);

  // The terms are multiples of 2^−53, so their exact sums are the answer.
  const Extents<Rank> padded = scatter.extents();
  std::vector<std::vector<double>> terms(product_of(padded));
  for (Index source = 0; source < product_of(cells); ++source) {
    spreading.spread(Indices<Rank>::all(0), cells, source, [&](Indices<Rank> at, double term) {
      Index number = 0;
      for (int d = 0; d < Rank; ++d) {
        const Index cell = periodic[d] ? (at[d] - width + cells[d]) % cells[d] : at[d] - width;
        const Index nearest = std::clamp(cell, Index{0}, cells[d] - 1) - grid.begin()[d];
        if (nearest < 0 || nearest >= grid.extents()[d]) return;
        number = number * padded[d] + cell - grid.begin()[d] + width;
      }
      terms[number].push_back(term);
    });
  }
  std::vector<double> expected;
  expected.reserve(terms.size());
  const ExecutionSpace host = yoke::select_space("serial");
  for (const auto& own : terms) expected.push_back(yoke::exact_sum(host, yoke::view(own)));

  Array<double, Rank> sums(exec, padded);
  for (int round = 0; round < 2; ++round) {
    yoke::parallel_for(
        exec, "spread", product_of(grid.extents()),
        SpreadKernel<Rank, L>{spreading, grid.begin(), grid.extents(), scatter.view()});
    scatter.collect(sums);
    CHECK(first_difference(download(sums, exec), expected) == -1);
  }
}

TEST_CASE("ghost cells are summed into their owners before the rounding") {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    check_scatter<1, Layout::row_major>({9}, seed);
    check_scatter<2, Layout::column_major>({7, 8}, seed);
    check_scatter<3, Layout::row_major>({5, 6, 4}, seed);
  }
}

TEST_CASE("a scatter sum that one rank cannot make fails on all") {
  const ExecutionSpace exec = mpi::select_space(MPI_COMM_WORLD);
  const mpi::Decomposition<1> grid(MPI_COMM_WORLD, {9}, {true});
  using Sums = mpi::ScatterSum<float, 1>;
  CHECK_ERROR("less than the width of 10", Sums(exec, grid, 10, 1));
  CHECK_ERROR("largest_term is -1", Sums(exec, grid, 1, -1));
  if (grid.blocks()[0] > 1) {
    CHECK_ERROR("differ from those of rank 0", Sums(exec, grid, 1, grid.begin()[0] == 0 ? 1 : 2));
  }
}

}  // namespace test::sums

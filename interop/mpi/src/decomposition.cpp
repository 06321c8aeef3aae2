#include "yoke/mpi/decomposition.hpp"

#include <limits>

#include "collectives.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail::mpi {
namespace {

constexpr const char* decomposition_name = "Decomposition";

using Counts = std::array<Index, 3>;

/// The counts of blocks that cut the fewest faces, or zeros if none fit. MPI_Dims_create would not
/// look at the grid. Of equals, it takes the one that cuts the first dimensions most.
Counts best_counts(std::span<const Axis> axes, Index ranks) {
  Counts best{};
  double fewest = std::numeric_limits<double>::infinity();
  const auto consider = [&](const Counts& counts) {
    double cuts = 0;  // As a share of the cells.
    for (std::size_t d = 0; d < counts.size(); ++d) {
      const Axis axis = d < axes.size() ? axes[d] : Axis{1, 1, false};
      if (counts[d] > axis.cells || (axis.blocks != 0 && counts[d] != axis.blocks)) return;
      cuts += static_cast<double>(counts[d] - 1) / static_cast<double>(axis.cells);
    }
    if (cuts >= fewest * (1 - 1e-9)) return;
    fewest = cuts;
    best = counts;
  };
  for (Index first = ranks; first >= 1; --first) {
    if (ranks % first != 0) continue;
    const Index rest = ranks / first;
    for (Index second = rest; second >= 1; --second) {
      if (rest % second == 0) consider({first, second, rest / second});
    }
  }
  return best;
}

}  // namespace

Communicator decompose(MPI_Comm comm, std::span<Axis> axes) {
  expect_usable(comm, decomposition_name);
  const auto rank = static_cast<int>(axes.size());
  Counts cells{};
  Counts asked{};
  std::array<int, 3> periodic{};
  std::vector<Index> arguments;
  for (int d = 0; d < rank; ++d) {
    cells[d] = axes[d].cells;
    asked[d] = axes[d].blocks;
    periodic[d] = axes[d].periodic ? 1 : 0;
    arguments.insert(arguments.end(), {cells[d], asked[d], periodic[d]});
  }
  expect_agreement(comm, decomposition_name, "the cells, periodic edges or blocks", arguments);
  checked_bytes(decomposition_name, "", cells.data(), rank, 1);

  const Counts counts = best_counts(axes, size_of(comm));
  if (counts[0] == 0) {
    fail(decomposition_name, ": a grid of ", shape_text(cells.data(), rank), " cannot be cut into ",
         size_of(comm), " blocks, one for each rank",
         asked == Counts{} ? "" : join(", as ", shape_text(asked.data(), rank), " (0 for any)"),
         "; each block needs a cell");
  }
  std::array<int, 3> sides{};
  for (int d = 0; d < rank; ++d) sides[d] = static_cast<int>(counts[d]);
  MPI_Comm made = MPI_COMM_NULL;
  check(MPI_Cart_create(comm, rank, sides.data(), periodic.data(), 0, &made), decomposition_name);
  Communicator cartesian(made);
  std::array<int, 3> places{};
  check(MPI_Cart_coords(made, rank_in(made), rank, places.data()), decomposition_name);
  for (int d = 0; d < rank; ++d) {
    axes[d].blocks = counts[d];
    axes[d].place = places[d];
  }
  return cartesian;
}

}  // namespace yoke::detail::mpi

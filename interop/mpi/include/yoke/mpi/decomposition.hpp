#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "yoke/core/extents.hpp"
#include "yoke/mpi/communicator.hpp"

namespace yoke {

namespace detail::mpi {

/// One dimension of a decomposition.
struct Axis {
  Index cells;  ///< Of the whole grid.
  Index blocks;
  bool periodic;
  Index place = 0;  ///< Of this rank's block.

  /// The first blocks have one cell more than the rest.
  Index begin() const { return place * (cells / blocks) + smaller(place, cells % blocks); }
  Index extent() const { return cells / blocks + (place < cells % blocks ? 1 : 0); }

  /// `step` is −1 or 1.
  bool has_neighbour(int step) const {
    return periodic || (place + step >= 0 && place + step < blocks);
  }
};

/// Fills in the blocks that are 0, and the places. Returns the Cartesian communicator.
Communicator decompose(MPI_Comm comm, std::span<Axis> axes);

}  // namespace detail::mpi

namespace mpi {

/// A grid of cells that is cut into one block for each rank. Ranks keep their numbers, with the
/// last dimension fastest.
template <int Rank>
class Decomposition {
  static_assert(Rank >= 1 && Rank <= 3, "a Decomposition's rank goes from 1 to 3");

 public:
  /// `blocks` fixes the number along each dimension where it is not 0. Throws on every rank if they
  /// do not match the ranks, if a block would be empty, or if the ranks' arguments differ.
  Decomposition(MPI_Comm comm, const Extents<Rank>& cells,
                const std::array<bool, Rank>& periodic = {},
                const Extents<Rank>& blocks = Extents<Rank>::all(0)) {
    for (int d = 0; d < Rank; ++d) axes_.push_back({cells[d], blocks[d], periodic[d]});
    comm_ = detail::mpi::decompose(comm, axes_);
  }

  /// A Cartesian communicator.
  MPI_Comm comm() const { return comm_.get(); }

  /// The whole grid's cells and blocks.
  Extents<Rank> cells() const { return each(&Axis::cells); }
  Extents<Rank> blocks() const { return each(&Axis::blocks); }

  /// Where this rank's block starts in the grid, and its cells.
  Indices<Rank> begin() const { return each(&Axis::begin); }
  Extents<Rank> extents() const { return each(&Axis::extent); }

  /// For yoke's own use.
  const std::vector<detail::mpi::Axis>& axes() const { return axes_; }

 private:
  using Axis = detail::mpi::Axis;

  template <class Member>
  Indices<Rank> each(Member member) const {
    auto values = Indices<Rank>::all(0);
    for (int d = 0; d < Rank; ++d) values[d] = std::invoke(member, axes_[d]);
    return values;
  }

  std::vector<Axis> axes_;
  detail::mpi::Communicator comm_;
};

}  // namespace mpi
}  // namespace yoke

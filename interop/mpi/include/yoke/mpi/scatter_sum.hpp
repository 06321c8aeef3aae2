#pragma once

#include <memory>
#include <span>

#include "yoke/mpi/decomposition.hpp"
#include "yoke/scatter_sum.hpp"

namespace yoke {

namespace detail::mpi {

/// An mpi::ScatterSum of any type, rank and layout.
class SharedScatter {
 public:
  SharedScatter(const ExecutionSpace& exec, MPI_Comm comm, std::span<const Axis> axes, Index width,
                Layout layout, double largest_term, const std::string& label);
  SharedScatter(SharedScatter&&) noexcept;
  SharedScatter& operator=(SharedScatter&&) noexcept;
  ~SharedScatter();

  /// This rank's. Throws if it was moved from.
  Scatter& sums() const;

  /// Moves the ghost cells' integers to the ranks that own those cells.
  void send_ghosts_home();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace detail::mpi

namespace mpi {

/// A `yoke::ScatterSum` for a rank's block with `width` ghost cells on every side, as a Halo's
/// fields have. What is added to a ghost cell goes to the cell's owner before it is rounded, so the
/// totals do not depend on the number of ranks.
template <Real T, int Rank, Layout L = Layout::row_major>
class ScatterSum {
  static_assert(L != Layout::strided, "a ScatterSum is row-major or column-major");

 public:
  /// Throws on every rank if a block is thinner than the width, if the ranks' arguments differ, or
  /// where `yoke::ScatterSum` would.
  ScatterSum(const ExecutionSpace& exec, const Decomposition<Rank>& grid, Index width,
             T largest_term, const std::string& label = {})
      : scatter_(exec, grid.comm(), grid.axes(), width, L, detail::nearest<double>(largest_term),
                 label) {}

  /// The block's first cell has the subscripts (width, width, ...).
  ScatterView<T, Rank, L> view() & { return ScatterView<T, Rank, L>(scatter_.sums()); }

  /// Ghost cells included.
  Extents<Rank> extents() const { return ScatterView<T, Rank, L>(scatter_.sums()).extents(); }

  /// Sets `sums` to the totals of all ranks, and starts again from zero. A ghost cell gets 0 if a
  /// rank owns its cell, and else, past an edge that is not periodic, its total. Collective. It
  /// waits for the neighbours, and queues the rest.
  template <Output Sums>
  void collect(Sums&& sums) {
    const detail::Operand output = detail::sums_operand<T, Rank>(sums);
    scatter_.sums().check_output(output);
    scatter_.send_ghosts_home();
    scatter_.sums().template collect<T>(output, true);
  }

 private:
  detail::mpi::SharedScatter scatter_;
};

}  // namespace mpi
}  // namespace yoke

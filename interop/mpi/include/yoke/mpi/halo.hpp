#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "yoke/core/execution_space.hpp"
#include "yoke/core/function_ref.hpp"
#include "yoke/core/range.hpp"
#include "yoke/detail/operand.hpp"
#include "yoke/mpi/decomposition.hpp"

namespace yoke {

namespace mpi {

/// Which ghost cells a stencil reads.
enum class Stencil : std::uint8_t {
  star,  ///< Those across a face.
  box,   ///< Those across edges and corners too.
};

}  // namespace mpi

namespace detail::mpi {

/// Part of a field, in the field's own subscripts.
struct Region {
  Indices<3> begin = Indices<3>::all(0);
  Indices<3> end = Indices<3>::all(1);
};

/// A Halo for any type and rank.
class Exchange {
 public:
  Exchange(const ExecutionSpace& exec, MPI_Comm comm, std::span<const Axis> axes, Index width,
           yoke::mpi::Stencil stencil, Index element_bytes, Layout layout);
  Exchange(Exchange&&) noexcept;
  Exchange& operator=(Exchange&&) noexcept;
  ~Exchange();

  Region owned() const;
  MemorySpace buffers() const;
  void start(const Operand& field);
  void finish();
  void overlap(const Operand& field, FunctionRef<void(const Region&)> update);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace detail::mpi

namespace mpi {

/// Fills the ghost cells of fields that hold a rank's block with `width` more cells on every side.
/// Ghost cells past an edge that is not periodic are left alone. All ranks must start its exchanges
/// in the same order, and one Halo carries one at a time.
template <class T, int Rank, Layout L = Layout::row_major>
class Halo {
 public:
  /// Throws on every rank if a block is thinner than the width, or if the ranks' arguments differ.
  Halo(const ExecutionSpace& exec, const Decomposition<Rank>& grid, Index width = 1,
       Stencil stencil = Stencil::star)
      : exchange_(exec, grid.comm(), grid.axes(), width, stencil, sizeof(T), L), width_(width) {}

  /// Those of a field, ghost cells included.
  Extents<Rank> extents() const {
    Extents<Rank> result = owned().end();
    for (int d = 0; d < Rank; ++d) result[d] += width_;
    return result;
  }

  /// The block's own cells, in a field's subscripts.
  Range<Rank, L> owned() const { return range_of(exchange_.owned()); }

  /// Where MPI finds the messages: `device` only if it is CUDA-aware.
  MemorySpace buffers() const { return exchange_.buffers(); }

  /// Waits for the work now queued on the space, and sends the block's rim. Until `finish`, work
  /// may use every cell but the ghosts.
  template <Viewable Field>
  void start(Field&& field) {
    exchange_.start(operand(field));
  }

  /// Waits for the neighbours' messages, but not for the space. Its later work sees the ghosts.
  void finish() { exchange_.finish(); }

  template <Viewable Field>
  void exchange(Field&& field) {
    start(field);
    finish();
  }

  /// Exchanges, and calls `update(range)` on ranges that hold each owned cell once. Those that need
  /// no ghost come first, while the messages travel. It must not write to this field.
  template <Viewable Field, class Update>
  void overlap(Field&& field, const Update& update) {
    exchange_.overlap(operand(field),
                      [&](const detail::mpi::Region& region) { update(range_of(region)); });
  }

 private:
  template <class Field>
  static detail::Operand operand(Field& field) {
    static_assert(Output<Field> && std::is_same_v<ElementOf<Field>, T> && Field::rank == Rank,
                  "the field must be writable, and have the Halo's element type and rank");
    return detail::operand("field", field);
  }

  static Range<Rank, L> range_of(const detail::mpi::Region& region) {
    auto begin = Indices<Rank>::all(0);
    auto end = begin;
    for (int d = 0; d < Rank; ++d) {
      begin[d] = region.begin[d];
      end[d] = region.end[d];
    }
    return {begin, end};
  }

  detail::mpi::Exchange exchange_;
  Index width_;
};

}  // namespace mpi
}  // namespace yoke

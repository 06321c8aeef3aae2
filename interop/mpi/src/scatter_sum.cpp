// Ghost cells go home one dimension at a time. A message spans the ghosts of the other dimensions
// too, so those of edges and corners arrive in two or three hops.

#include "yoke/mpi/scatter_sum.hpp"

#include <optional>

#include "collectives.hpp"
#include "messages.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail::mpi {

constexpr const char* scatter_name = "ScatterSum";

/// One of the two sides of a dimension.
struct Side {
  int neighbour;
  int number;  ///< 0 for the lower side, and 1 for the upper.
  Operand ghosts;
  Operand rim;
  int bytes;  ///< 0 if the rank is its own neighbour.
};

struct SharedScatter::State {
  Communicator comm;
  Layout layout = Layout::row_major;
  std::optional<Scatter> sums;
  std::vector<std::vector<Side>> sides;  // Those with a neighbour, by dimension.
  Index side_bytes = 0;                  // Each buffer holds two.
  Array<std::byte> outgoing;
  Array<std::byte> incoming;

  void find_sides(std::span<const Axis> axes, Index width) {
    const Operand& cells = sums.value().cells();
    for (int d = 0; d < cells.rank; ++d) {
      const auto slab = [&](Index begin) {
        Region region;
        for (int other = 0; other < cells.rank; ++other) region.end[other] = cells.extents[other];
        region.begin[d] = begin;
        region.end[d] = begin + width;
        return part_of(cells, region);
      };
      int below = MPI_PROC_NULL;
      int above = MPI_PROC_NULL;
      check(MPI_Cart_shift(comm.get(), d, 1, &below, &above), scatter_name);
      const int bytes =
          axes[d].blocks == 1 ? 0 : message_bytes(scatter_name, slab(0).size(), sizeof(FixedSum));
      side_bytes = larger(side_bytes, round_up(bytes, 256));
      const Index extent = axes[d].extent();
      std::vector<Side>& found = sides.emplace_back();
      if (below != MPI_PROC_NULL) found.push_back({below, 0, slab(0), slab(width), bytes});
      if (above != MPI_PROC_NULL) {
        found.push_back({above, 1, slab(width + extent), slab(extent), bytes});
      }
    }
  }

  Operand message(Array<std::byte>& buffer, const Side& side) const {
    return as_message(buffer, side.number * side_bytes, side.ghosts, layout);
  }

  void swap_messages(const std::vector<Side>& both) {
    std::array<MPI_Request, 4> requests{};
    int count = 0;
    for (const Side& side : both) {
      check(MPI_Irecv(message(incoming, side).data, side.bytes, MPI_BYTE, side.neighbour,
                      1 - side.number, comm.get(), &requests.at(count++)),
            scatter_name);
      check(MPI_Isend(message(outgoing, side).data, side.bytes, MPI_BYTE, side.neighbour,
                      side.number, comm.get(), &requests.at(count++)),
            scatter_name);
    }
    check(MPI_Waitall(count, requests.data(), MPI_STATUSES_IGNORE), scatter_name);
  }
};

SharedScatter::SharedScatter(const ExecutionSpace& exec, MPI_Comm comm, std::span<const Axis> axes,
                             Index width, Layout layout, double largest_term,
                             const std::string& label)
    : state_(std::make_unique<State>()) {
  expect_usable(comm, scatter_name);
  expect_agreement(comm, scatter_name, "the width, layout or largest term",
                   {width, static_cast<Index>(layout), same_bytes<Index>(largest_term)});
  MPI_Comm own = MPI_COMM_NULL;
  check(MPI_Comm_dup(comm, &own), scatter_name);
  state_->comm = Communicator(own);
  state_->layout = layout;
  check(MPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN), scatter_name);

  all_or_none(own, [&, &state = *state_] {
    expect_width_fits(scatter_name, axes, width);
    std::vector<Index> extents;
    // A width that would overflow is still too large after this.
    for (const Axis& axis : axes) {
      extents.push_back(axis.extent() + 2 * smaller(width, Index{1} << 60));
    }
    state.sums.emplace(exec, static_cast<int>(extents.size()), extents.data(), layout, largest_term,
                       label);
    state.find_sides(axes, width);
    const MemorySpace space = buffer_space(exec, scatter_name);
    state.outgoing = {uninitialized, exec, {2 * state.side_bytes}, "outgoing sums", space};
    state.incoming = {uninitialized, exec, {2 * state.side_bytes}, "incoming sums", space};
  });
}

SharedScatter::SharedScatter(SharedScatter&&) noexcept = default;
SharedScatter& SharedScatter::operator=(SharedScatter&&) noexcept = default;
SharedScatter::~SharedScatter() = default;

Scatter& SharedScatter::sums() const {
  if (state_ == nullptr) fail(scatter_name, ": it was moved from");
  return state_->sums.value();
}

void SharedScatter::send_ghosts_home() {
  State& state = *state_;
  Scatter& scatter = sums();
  expect_usable(state.comm.get(), scatter_name);
  scatter.fold();
  for (const std::vector<Side>& both : state.sides) {
    if (both.empty()) continue;
    if (both[0].bytes == 0) {
      for (const Side& side : both) scatter.move_sums(side.ghosts, both[1 - side.number].rim, true);
      continue;
    }
    for (const Side& side : both) {
      scatter.move_sums(side.ghosts, state.message(state.outgoing, side), false);
    }
    scatter.space().fence();  // The last messages have then been added too.
    scatter.space().backend().as_current([&] { state.swap_messages(both); });
    for (const Side& side : both) {
      scatter.move_sums(state.message(state.incoming, side), side.rim, true);
    }
  }
}

}  // namespace yoke::detail::mpi

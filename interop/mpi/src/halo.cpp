// One message goes each way for each neighbour, all at once. A queue of the exchange's own packs
// and unpacks them, so that neither waits for the interior's kernel.

#include "yoke/mpi/halo.hpp"

#include <algorithm>
#include <optional>

#include "collectives.hpp"
#include "messages.hpp"
#include "yoke/copy.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail::mpi {
namespace {

constexpr const char* halo_name = "Halo";
constexpr int directions = 27;

/// Without a thread of its own, MPI moves messages only inside its calls. So a CPU does the
/// interior in this many slabs, and calls MPI between them.
constexpr Index interior_slabs = 4;

}  // namespace

struct Neighbour {
  int rank;
  int direction;  ///< From 0 to 26. The opposite one is 26 less this.
  Region rim;
  Region ghosts;
  Index offset;  ///< In both buffers.
  int bytes;
};

struct Exchange::State {
  ExecutionSpace exec;
  std::vector<Axis> axes;
  Index width;
  Layout layout;
  Communicator comm;  // Its own, so that no other message can be taken for one of these.

  Region owned;
  Region interior;  // The cells that need no neighbour's.
  std::vector<Neighbour> neighbours;
  std::optional<ExecutionSpace> mover;
  Array<std::byte> outgoing;
  Array<std::byte> incoming;
  std::vector<MPI_Request> requests;
  std::optional<Operand> field;  // Set between start and finish.

  int rank() const { return static_cast<int>(axes.size()); }

  /// The dimension with the longest stride comes first.
  int dimension(int place) const {
    return layout == Layout::row_major ? place : rank() - 1 - place;
  }

  void measure_block() {
    expect_width_fits(halo_name, axes, width);
    for (int d = 0; d < rank(); ++d) {
      const Index extent = axes[d].extent();
      const bool below = axes[d].has_neighbour(-1);
      const bool above = axes[d].has_neighbour(1);
      owned.begin[d] = width;
      owned.end[d] = width + extent;
      interior.begin[d] = owned.begin[d] + (below ? width : 0);
      interior.end[d] = larger(owned.end[d] - (above ? width : 0), interior.begin[d]);
    }
  }

  /// Returns the bytes of a buffer.
  Index find_neighbours(yoke::mpi::Stencil stencil, Index element_bytes) {
    Index offset = 0;
    for (int direction = 0; direction < directions; ++direction) {
      Neighbour next{0, direction, owned, owned, offset, 0};
      std::array<int, 3> places{};
      int crossings = 0;
      bool exists = true;
      for (int d = 0, rest = direction; d < 3; ++d, rest /= 3) {
        const int step = rest % 3 - 1;
        if (d < rank()) places[d] = static_cast<int>(axes[d].place) + step;
        if (step == 0) continue;
        ++crossings;
        exists = exists && d < rank() && axes[d].has_neighbour(step);
        next.rim.begin[d] = step < 0 ? owned.begin[d] : owned.end[d] - width;
        next.rim.end[d] = next.rim.begin[d] + width;
        next.ghosts.begin[d] = next.rim.begin[d] + step * width;
        next.ghosts.end[d] = next.ghosts.begin[d] + width;
      }
      if (!exists || crossings == 0 || (crossings > 1 && stencil == yoke::mpi::Stencil::star)) {
        continue;
      }
      next.bytes = message_bytes(halo_name, cells_in(next.rim), element_bytes);
      check(MPI_Cart_rank(comm.get(), places.data(), &next.rank), halo_name);
      neighbours.push_back(next);
      offset += round_up(next.bytes, 256);  // Aligned for the widest copies.
    }
    return offset;
  }

  /// A neighbour's message, as a dense array with the shape of `part`.
  Operand message(Array<std::byte>& buffer, const Neighbour& neighbour, const Operand& part) const {
    return as_message(buffer, neighbour.offset, part, layout);
  }

  /// MPI reads device buffers through the thread's current GPU.
  int call_mpi(FunctionRef<int()> call) const {
    int status = MPI_SUCCESS;
    exec.backend().as_current([&] { status = call(); });
    return status;
  }

  int wait_for_messages() {
    return call_mpi([&] {
      return MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    });
  }

  ~State() {
    if (field && !has_ended()) wait_for_messages();  // MPI still has the buffers.
  }
};

Exchange::Exchange(const ExecutionSpace& exec, MPI_Comm comm, std::span<const Axis> axes,
                   Index width, yoke::mpi::Stencil stencil, Index element_bytes, Layout layout) {
  expect_usable(comm, halo_name);
  expect_agreement(comm, halo_name, "the width, stencil, element size or layout",
                   {width, static_cast<Index>(stencil), element_bytes, static_cast<Index>(layout)});
  MPI_Comm own = MPI_COMM_NULL;
  check(MPI_Comm_dup(comm, &own), halo_name);
  // NOLINTNEXTLINE(modernize-make-unique): clang 14 cannot make an aggregate that way.
  state_.reset(new State{exec,
                         {axes.begin(), axes.end()},
                         width,
                         layout,
                         Communicator(own),
                         {},
                         {},
                         {},
                         {},
                         {},
                         {},
                         {},
                         {}});
  check(MPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN), halo_name);

  all_or_none(own, [&, &state = *state_] {
    state.measure_block();
    const Index bytes = state.find_neighbours(stencil, element_bytes);
    const MemorySpace space = buffer_space(exec, halo_name);
    const ExecutionSpace& mover = state.mover.emplace(exec.new_queue());
    state.outgoing = {uninitialized, mover, {bytes}, "outgoing halo", space};
    state.incoming = {uninitialized, mover, {bytes}, "incoming halo", space};
    state.requests.assign(2 * state.neighbours.size(), MPI_REQUEST_NULL);
  });
}

Exchange::Exchange(Exchange&&) noexcept = default;
Exchange& Exchange::operator=(Exchange&&) noexcept = default;
Exchange::~Exchange() = default;

Region Exchange::owned() const { return state_->owned; }

MemorySpace Exchange::buffers() const { return state_->outgoing.memory_space(); }

void Exchange::start(const Operand& field) {
  State& state = *state_;
  expect_usable(state.comm.get(), halo_name);
  if (state.field) {
    fail(halo_name, ": start was called twice; call finish between, or use a Halo for each field");
  }
  Indices<3> wanted = state.owned.end;
  for (int d = 0; d < field.rank; ++d) wanted[d] += state.width;
  if (!std::equal(field.extents, field.extents + field.rank, wanted.data())) {
    fail(halo_name, ": the field is ", shape_text(field.extents, field.rank),
         ", but the block with its ghost cells is ", shape_text(wanted.data(), field.rank),
         "; make it with the Halo's extents()");
  }
  if (!state.neighbours.empty()) {
    const ExecutionSpace& mover = state.mover.value();
    mover.wait_for(state.exec);
    for (const Neighbour& neighbour : state.neighbours) {
      const Operand rim = part_of(field, neighbour.rim);
      detail::copy(mover, rim, state.message(state.outgoing, neighbour, rim));
    }
    mover.fence();  // The last exchange has then been unpacked too.
  }

  state.field = field;
  state.field->label = "";  // The array may be moved meanwhile.
  MPI_Request* request = state.requests.data();
  for (const Neighbour& neighbour : state.neighbours) {
    check(state.call_mpi([&] {
      return MPI_Irecv(state.incoming.data() + neighbour.offset, neighbour.bytes, MPI_BYTE,
                       neighbour.rank, directions - 1 - neighbour.direction, state.comm.get(),
                       request++);
    }),
          halo_name);
  }
  for (const Neighbour& neighbour : state.neighbours) {
    check(state.call_mpi([&] {
      return MPI_Isend(state.outgoing.data() + neighbour.offset, neighbour.bytes, MPI_BYTE,
                       neighbour.rank, neighbour.direction, state.comm.get(), request++);
    }),
          halo_name);
  }
}

void Exchange::finish() {
  State& state = *state_;
  if (!state.field) fail(halo_name, ": finish was called without start");
  const Operand field = std::exchange(state.field, std::nullopt).value();
  if (state.neighbours.empty()) return;
  check(state.wait_for_messages(), halo_name);
  for (const Neighbour& neighbour : state.neighbours) {
    const Operand ghosts = part_of(field, neighbour.ghosts);
    detail::copy(state.mover.value(), state.message(state.incoming, neighbour, ghosts), ghosts);
  }
  state.exec.wait_for(state.mover.value());
}

void Exchange::overlap(const Operand& field, FunctionRef<void(const Region&)> update) {
  State& state = *state_;
  const auto update_any = [&](const Region& region) {
    if (cells_in(region) > 0) update(region);
  };
  start(field);
  try {
    const int slowest = state.dimension(0);
    const Index first = state.interior.begin[slowest];
    const Index planes = state.interior.end[slowest] - first;
    const bool blocks_host = state.exec.memory_space() == MemorySpace::host;
    int arrived = state.neighbours.empty() || !blocks_host ? 1 : 0;
    for (Region slab = state.interior; slab.begin[slowest] < first + planes;) {
      const Index step = arrived != 0 ? planes : ceil_div(planes, interior_slabs);
      slab.end[slowest] = smaller(slab.begin[slowest] + step, first + planes);
      update_any(slab);
      slab.begin[slowest] = slab.end[slowest];
      check(state.call_mpi([&] {
        return MPI_Testall(static_cast<int>(state.requests.size()), state.requests.data(), &arrived,
                           MPI_STATUSES_IGNORE);
      }),
            halo_name);
    }
  } catch (...) {
    finish();  // The neighbours are waiting.
    throw;
  }
  finish();

  // Peels the rim, the contiguous sides first.
  Region rest = state.owned;
  for (int place = 0; place < state.rank(); ++place) {
    const int d = state.dimension(place);
    Region side = rest;
    side.end[d] = rest.begin[d] = state.interior.begin[d];
    update_any(side);
    side.begin[d] = rest.end[d] = state.interior.end[d];
    side.end[d] = state.owned.end[d];
    update_any(side);
  }
}

}  // namespace yoke::detail::mpi

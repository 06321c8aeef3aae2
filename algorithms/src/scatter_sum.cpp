#include "yoke/scatter_sum.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "fixed_rounding.hpp"
#include "yoke/core/message.hpp"
#include "yoke/detail/plan_loops.hpp"
#include "yoke/parallel_for.hpp"

namespace yoke::detail {
namespace {

/// So many cells fit a core's level-2 cache, and keep a GPU's atomic units from waiting for each
/// other.
constexpr Index most_copied_cells = 1 << 16;
constexpr Index most_gpu_copies = 128;

/// The shortest text that tells a number from its neighbours.
std::string number_text(double number) {
  char text[32];
  return {text, std::to_chars(text, text + sizeof(text), number).ptr};
}

std::string scatter_name(const char* label) {
  return *label != 0 ? join("ScatterSum \"", label, "\"") : "ScatterSum";
}

std::string describe_bad_term(const Fault& fault) {
  const auto term = same_bytes<double>(fault.values[0]);
  return join(scatter_name(fault.label), ": a term is ", number_text(term),
              is_finite(term)
                  ? join(", but largest_term is ", number_text(same_bytes<double>(fault.values[1])),
                         "; raise that")
                  : ", which is not finite");
}

std::string describe_bad_target(const Fault& fault) {
  const auto [entry, cell, cells] = fault.values;
  return join("scatter_sum: cell_of(", entry, ") is ", cell, ", but sums has ", cells,
              " cells, counted from ", fault.label);
}

/// That of the least power of two that is not below the number.
int exponent_above(double largest_term, const char* label) {
  const Scaled parts = Scaled::of(largest_term);
  if (!is_finite(largest_term) || (parts.negative && parts.magnitude != 0)) {
    fail(scatter_name(label), ": largest_term is ", number_text(largest_term),
         "; it must be finite and not negative");
  }
  return parts.magnitude == 0
             ? 0
             : parts.exponent + static_cast<int>(std::bit_width(parts.magnitude - 1));
}

}  // namespace

/// Takes the CPU's slots back from their threads, and empties the backlogs.
struct ReleaseSlots {
  cpu::Backlog* backlogs;
  cpu::ZoneLock* locks;
  std::uintptr_t* owners;
  Index slots;

  YOKE_FUNCTION void operator()([[maybe_unused]] Index i) const {
#ifndef YOKE_DETAIL_GPU_PASS
    for (Index slot = 0; i == 0 && slot < slots; ++slot) owners[slot] = 0;
    if (backlogs == nullptr) return;
    backlogs[i / cpu::zone_count].clear(locks, static_cast<int>(i % cpu::zone_count));
#endif
  }
};

/// Takes a cell's total out of all the copies.
struct Copied {
  Index copies;
  Index stride;

  YOKE_FUNCTION FixedSum take(FixedSum* cell) const {
    // With no store among them, a GPU has many loads in flight.
    FixedSum total = *cell;
#ifdef YOKE_DETAIL_GPU_PASS
#pragma unroll 16
#endif
    for (Index copy = 1; copy < copies; ++copy) total.add(cell[copy * stride]);
    if (copies == 1 && (total.high | total.low) == 0) return total;
    for (Index copy = 0; copy < copies; ++copy) cell[copy * stride] = {};
    return total;
  }
};

struct FoldCopies {
  Copied copied;
  FixedSum* cells;

  YOKE_FUNCTION void operator()(Index i) const { cells[i] = copied.take(cells + i); }
};

/// Adds a group of a GPU's copies to the first. Few cells with a thread each would leave the work
/// to a multiprocessor or two.
struct FoldGroups {
  static constexpr Index group = 16;

  FixedSum* cells;
  Index stride;

  YOKE_FUNCTION void operator()(Index number, Index i) const {
    const Index first = larger(number * group, Index{1});
    const Copied copied{(number + 1) * group - first, stride};
    cells[i].add_atomically(copied.take(cells + first * stride + i));
  }
};

template <class T>
struct RoundSums {
  Copied copied;
  int unit_exponent;
  FixedSum* cells;
  T* sums;
  LoopNest<2> nest;

  YOKE_FUNCTION void operator()(Index i) const {
    using Offsets = LoopNest<2>::Offsets;
    const Offsets at = nest.rank == 1 ? Offsets{{i * nest.strides[0][0], i * nest.strides[1][0]}}
                                      : nest.offsets(i);
    sums[at.of[1]] = nearest_scaled_total<T>(copied.take(cells + at.of[0]), unit_exponent);
  }
};

/// The same for one dense copy, in a form that a CPU vectorises.
template <class T>
struct RoundDenseSums {
  double unit;
  FixedSum* cells;
  T* sums;

  YOKE_FUNCTION void operator()(Index i) const {
    sums[i] = nearest_total<T>({cells[i].high, cells[i].low}, unit);
    cells[i].high = cells[i].low = 0;
  }
};

struct MoveSums {
  FixedSum* from;
  FixedSum* to;
  LoopNest<2> nest;
  bool adds;

  YOKE_FUNCTION void operator()(Index i) const {
    const LoopNest<2>::Offsets at = nest.offsets(i);
    FixedSum sum = from[at.of[0]];
    if (adds) sum.add(to[at.of[1]]);
    to[at.of[1]] = sum;
    from[at.of[0]] = {};
  }
};

template <class T>
struct ScatterElements {
  ScatterView<T> into;
  IndexVector cell_of;
  Index first;
  View<const T, 1, Layout::strided> terms;
  FaultSink faults;

  YOKE_FUNCTION void operator()(Index i) const {
    const Index cell = cell_of.get(i);
    if (cell < first || cell - first >= into.extent(0)) {
      return faults.raise(i + first, cell, into.extent(0));
    }
    into(cell - first) += terms(i);
  }
};

Scatter::Scatter(const ExecutionSpace& exec, int rank, const Index* extents, Layout layout,
                 double largest_term, const std::string& label)
    : exec_(exec), exponent_(exponent_above(largest_term, label.c_str())) {
  const auto count = static_cast<Index>(
      checked_bytes("ScatterSum", label.c_str(), extents, rank, sizeof(FixedSum)) /
      sizeof(FixedSum));
  exec.backend().refuse_while_recording("ScatterSum", "making one");
  // `sim` runs kernels as the CPU does.
  const Index slots = exec.kind() == BackendKind::cuda ? 0 : exec.threads();
  const bool few = count <= most_copied_cells;
  const Index stride = round_up(larger(count, Index{1}), 8);  // No two copies share a cache line.
  const auto gpu_copies = std::bit_floor(static_cast<std::uint64_t>(
      std::clamp(most_copied_cells / stride, Index{1}, most_gpu_copies)));
  const Index copies = slots == 0 ? static_cast<Index>(gpu_copies) : (few ? slots + 1 : 1);
  copies_ = {exec, {copies * stride}, label};
  backlogs_ = {exec, {few ? 0 : slots}, label};
  locks_ = {exec, {backlogs_.size() == 0 ? 0 : cpu::zone_count}, label};
  owners_ = {exec, {slots}, label};

  const char* const name = lasting_label(label);
  cells_ = {copies_.data(), "the ScatterSum", name, copies_.view().location(),
            rank,           sizeof(FixedSum), {},   {}};
  std::copy_n(extents, rank, cells_.extents);
  cells_.make_dense(layout);
  const int first_shift = smaller(32 - exponent_, 1023);
  terms_ = {largest_term,
            {power_of_two(first_shift), power_of_two(32 - exponent_ - first_shift)},
            stride,
            static_cast<unsigned>(copies),
            static_cast<unsigned>(slots),
            owners_.data(),
            backlogs_.data(),
            locks_.data(),
            {exec.backend().fault_report(), describe_bad_term, name}};
}

void Scatter::check_output(const Operand& output) const {
  if (copies_.size() == 0) fail("collect: the ScatterSum was moved from");
  const Checks checks(exec_, "collect");
  checks.same_shape(cells_, output);
  checks.writable(output);
}

void Scatter::release_slots() {
  if (owners_.size() == 0) return;
  parallel_for(exec_, "collect", larger(backlogs_.size() * cpu::zone_count, Index{1}),
               ReleaseSlots{terms_.backlogs, terms_.locks, terms_.owners, owners_.size()});
}

void Scatter::fold() {
  release_slots();
  if (terms_.copies == 1) return;
  if (terms_.slots == 0 && terms_.copies > FoldGroups::group) {
    return parallel_for(exec_, "collect",
                        Range<2>({terms_.copies / FoldGroups::group, cells_.size()}),
                        FoldGroups{copies_.data(), terms_.copy_stride});
  }
  parallel_for(exec_, "collect", cells_.size(),
               FoldCopies{{terms_.copies, terms_.copy_stride}, copies_.data()});
}

template <Real T>
void Scatter::collect(const Operand& output, bool folded) {
  if (output.size() == 0) return;
  if (!folded) release_slots();
  LoopNest<2> nest{};
  const auto start = plan_loops(nest, Order::memory, cells_, output);
  FixedSum* const cells = copies_.data() + start.of[0];
  T* const sums = static_cast<T*>(output.data) + start.of[1];
  const int unit_exponent = exponent_ - 65;
  if (backlogs_.size() != 0 && nest.contiguous() && unit_exponent >= least_plain_unit) {
    return parallel_for(exec_, "collect", nest.size,
                        RoundDenseSums<T>{power_of_two(unit_exponent), cells, sums});
  }
  const Copied copied{folded ? 1 : terms_.copies, terms_.copy_stride};
  parallel_for(exec_, "collect", nest.size, RoundSums<T>{copied, unit_exponent, cells, sums, nest});
}

template void Scatter::collect<float>(const Operand&, bool);
template void Scatter::collect<double>(const Operand&, bool);

void Scatter::move_sums(const Operand& from, const Operand& to, bool adds) const {
  LoopNest<2> nest{};
  const auto start = plan_loops(nest, Order::memory, from, to);
  parallel_for(exec_, "collect", nest.size,
               MoveSums{static_cast<FixedSum*>(from.data) + start.of[0],
                        static_cast<FixedSum*>(to.data) + start.of[1], nest, adds});
}

template <Real T>
void scatter_vector(const ExecutionSpace& exec, const IndexOperand& cell_of, const Operand& terms,
                    T largest_term, const Operand& sums) {
  const Checks checks(exec, "scatter_sum");
  checks.same_shape(cell_of, terms);
  checks.writable(sums);
  checks.separate_input(cell_of, sums);
  checks.separate_input(terms, sums);
  Scatter scatter(exec, 1, sums.extents, Layout::row_major, nearest<double>(largest_term), "");
  parallel_for(exec, "scatter_sum", terms.size(),
               ScatterElements<T>{ScatterView<T>(scatter),
                                  cell_of.vector(),
                                  cell_of.first,
                                  strided_view<const T, 1>(terms),
                                  {exec.backend().fault_report(), describe_bad_target,
                                   cell_of.first == 0 ? "0" : "1"}});
  scatter.collect<T>(sums);
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(scatter_vector)

}  // namespace yoke::detail

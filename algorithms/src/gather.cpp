#include <cstdlib>

#include "yoke/core/faults.hpp"
#include "yoke/core/message.hpp"
#include "yoke/detail/checks.hpp"
#include "yoke/detail/plan_loops.hpp"
#include "yoke/parallel_for.hpp"
#include "yoke/sort.hpp"

namespace yoke::detail {
namespace {

std::string describe_bad_row(const Fault& fault) {
  const auto [entry, row, rows] = fault.values;
  return join("gather: order(", entry, ") is ", row, ", but from has ", rows,
              " rows, counted from ", fault.label);
}

}  // namespace

template <int Bytes>
struct alignas(Bytes) [[gnu::may_alias]] AliasingWord {
  std::byte bytes[Bytes];
};

/// Where each row comes from and goes to.
struct GatheredRows {
  IndexVector order;
  Index first;
  Index rows;
  const std::byte* from;
  std::byte* to;
  Index from_pitch;  ///< In bytes.
  Index to_pitch;
  FaultSink faults;

  /// Calls `move(source, target)` for row i, unless its entry is out of range.
  template <class Move>
  YOKE_FUNCTION void visit(Index i, const Move& move) const {
    const Index row = order.get(i);
    const auto offset = static_cast<std::uint64_t>(row) - static_cast<std::uint64_t>(first);
    if (__builtin_expect(offset >= static_cast<std::uint64_t>(rows), false)) {
      return faults.raise(i + first, row, rows);
    }
    move(from + static_cast<Index>(offset) * from_pitch, to + i * to_pitch);
  }
};

/// A step moves a dense row of a few words. It is short, so many loads are in flight.
template <int Bytes, int Count>
struct GatherShortRows {
  GatheredRows rows;

  YOKE_FUNCTION void operator()(Index i) const {
    struct [[gnu::may_alias]] Row {
      AliasingWord<Bytes> words[Count];
    };
    rows.visit(i, [](const std::byte* source, std::byte* target) {
      *reinterpret_cast<Row*>(target) = *reinterpret_cast<const Row*>(source);
    });
  }
};

/// The loop nest is that of one row, in bytes, in the source and in the target.
template <int Bytes>
struct GatherWords {
  GatheredRows rows;
  LoopNest<2> nest;

  YOKE_FUNCTION void move(Index i, Index begin, Index end) const {
    rows.visit(i, [&](const std::byte* source, std::byte* target) {
      using Offsets = LoopNest<2>::Offsets;
      for (Index word = begin; word < end; ++word) {
        const Offsets at = nest.rank == 1
                               ? Offsets{{word * nest.strides[0][0], word * nest.strides[1][0]}}
                               : nest.offsets(word);
        *reinterpret_cast<AliasingWord<Bytes>*>(target + at.of[1]) =
            *reinterpret_cast<const AliasingWord<Bytes>*>(source + at.of[0]);
      }
    });
  }
};

/// A step moves a whole row.
template <int Bytes>
struct GatherByRows : GatherWords<Bytes> {
  YOKE_FUNCTION void operator()(Index i) const { this->move(i, 0, this->nest.size); }
};

/// A step moves one word, so that a GPU's neighbouring threads store to neighbouring addresses.
template <int Bytes>
struct GatherByWords : GatherWords<Bytes> {
  YOKE_FUNCTION void operator()(Index i, Index word) const { this->move(i, word, word + 1); }
};

namespace {

template <int Bytes>
void gather_words(const ExecutionSpace& exec, const IndexOperand& order, const Operand& from,
                  const Operand& to) {
  const Index bytes = to.element_bytes;
  const Index count = to.extents[0];
  LoopNest<2> nest{};
  nest.rank = to.rank;
  nest.size = to.size() / count * (bytes / Bytes);
  for (int d = 0; d < to.rank; ++d) {
    const bool within_element = d + 1 == to.rank;
    nest.extents[d] = within_element ? bytes / Bytes : to.extents[d + 1];
    nest.strides[0][d] = within_element ? Bytes : from.strides[d + 1] * bytes;
    nest.strides[1][d] = within_element ? Bytes : to.strides[d + 1] * bytes;
  }
  merge_dimensions(nest);
  const GatheredRows rows{
      order.vector(),
      order.first,
      from.extents[0],
      static_cast<const std::byte*>(from.data),
      static_cast<std::byte*>(to.data),
      from.strides[0] * bytes,
      to.strides[0] * bytes,
      {exec.backend().fault_report(), describe_bad_row, order.first == 0 ? "0" : "1"}};
  const auto run = [&](const auto& range, const auto& kernel) {
    parallel_for(exec, "gather", range, kernel);
  };

  if constexpr (Bytes > 1) {
    if (nest.size == 1) return run(count, GatherShortRows<Bytes, 1>{rows});
    if (nest.rank == 1 && nest.strides[0][0] == Bytes && nest.strides[1][0] == Bytes) {
      if (nest.size == 2) return run(count, GatherShortRows<Bytes, 2>{rows});
      if (nest.size == 3) return run(count, GatherShortRows<Bytes, 3>{rows});
      if (nest.size == 4) return run(count, GatherShortRows<Bytes, 4>{rows});
    }
  }
  const bool rows_are_dense = std::abs(nest.inner_stride(1)) < std::abs(rows.to_pitch);
  const bool few_rows = count < 4 * Index{exec.threads()};
  if (nest.size > 1 && (exec.backend().is_synchronous() ? few_rows : rows_are_dense)) {
    return run(Range<2>({count, nest.size}), GatherByWords<Bytes>{{rows, nest}});
  }
  run(count, GatherByRows<Bytes>{{rows, nest}});
}

}  // namespace

void gather_rows(const ExecutionSpace& exec, const IndexOperand& order, const Operand& from,
                 const Operand& to) {
  if (order.size() != to.extents[0]) {
    refuse_shapes("gather", order, to, "to must have a row for each entry of order");
  }
  for (int d = 1; d < to.rank; ++d) {
    if (from.extents[d] != to.extents[d]) {
      refuse_shapes("gather", from, to, "their rows must have one shape");
    }
  }
  const Checks checks(exec, "gather");
  checks.writable(to);
  checks.separate_input(from, to);
  checks.separate_input(order, to);
  if (to.size() == 0) return;

  const auto alignment = reinterpret_cast<std::uintptr_t>(from.data) |
                         reinterpret_cast<std::uintptr_t>(to.data) |
                         static_cast<std::uintptr_t>(to.element_bytes);
  if (alignment % 16 == 0) return gather_words<16>(exec, order, from, to);
  if (alignment % 8 == 0) return gather_words<8>(exec, order, from, to);
  if (alignment % 4 == 0) return gather_words<4>(exec, order, from, to);
  gather_words<1>(exec, order, from, to);
}

}  // namespace yoke::detail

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

/// Moves rows as words. The loop nest is that of one row, in `from` and in `to`.
template <class Word>
struct GatherWords {
  IndexVector order;
  Index first;
  Index rows;
  const std::byte* from;
  std::byte* to;
  Index from_pitch;  ///< In bytes, as the nest's strides are.
  Index to_pitch;
  LoopNest<2> nest;
  FaultSink faults;

  YOKE_FUNCTION const std::byte* source(Index i) const {
    const Index row = order.get(i);
    const auto offset = static_cast<std::uint64_t>(row) - static_cast<std::uint64_t>(first);
    if (offset < static_cast<std::uint64_t>(rows)) {
      return from + static_cast<Index>(offset) * from_pitch;
    }
    faults.raise(i + first, row, rows);
    return nullptr;
  }

  YOKE_FUNCTION static void move(const std::byte* one, std::byte* other) {
    __builtin_memcpy(__builtin_assume_aligned(other, sizeof(Word)),
                     __builtin_assume_aligned(one, sizeof(Word)), sizeof(Word));
  }

  YOKE_FUNCTION void move_word(const std::byte* row, Index i, Index word) const {
    using Offsets = LoopNest<2>::Offsets;
    const Offsets at = nest.rank == 1
                           ? Offsets{{word * nest.strides[0][0], word * nest.strides[1][0]}}
                           : nest.offsets(word);
    move(row + at.of[0], to + i * to_pitch + at.of[1]);
  }
};

/// A step moves a whole row.
template <class Word>
struct GatherByRows : GatherWords<Word> {
  YOKE_FUNCTION void operator()(Index i) const {
    const std::byte* const row = this->source(i);
    if (row == nullptr) return;
    if (this->nest.size == 1) return this->move(row, this->to + i * this->to_pitch);
    for (Index word = 0; word < this->nest.size; ++word) this->move_word(row, i, word);
  }
};

/// A step moves one word, so that a GPU's neighbouring threads store to neighbouring addresses.
template <class Word>
struct GatherByWords : GatherWords<Word> {
  YOKE_FUNCTION void operator()(Index i, Index word) const {
    if (const std::byte* const row = this->source(i)) this->move_word(row, i, word);
  }
};

namespace {

template <class Word>
void gather_words(const ExecutionSpace& exec, const IndexOperand& order, const Operand& from,
                  const Operand& to) {
  const Index bytes = to.element_bytes;
  LoopNest<2> nest{};
  nest.rank = to.rank;
  nest.size = to.size() / to.extents[0] * (bytes / Index{sizeof(Word)});
  for (int d = 0; d < to.rank; ++d) {
    const bool within_element = d + 1 == to.rank;
    nest.extents[d] = within_element ? bytes / Index{sizeof(Word)} : to.extents[d + 1];
    nest.strides[0][d] = within_element ? Index{sizeof(Word)} : from.strides[d + 1] * bytes;
    nest.strides[1][d] = within_element ? Index{sizeof(Word)} : to.strides[d + 1] * bytes;
  }
  merge_dimensions(nest);
  const GatherWords<Word> words{
      order.vector(),
      order.first,
      from.extents[0],
      static_cast<const std::byte*>(from.data),
      static_cast<std::byte*>(to.data),
      from.strides[0] * bytes,
      to.strides[0] * bytes,
      nest,
      {exec.backend().fault_report(), describe_bad_row, order.first == 0 ? "0" : "1"}};
  const Index rows = to.extents[0];
  const bool rows_are_dense = std::abs(nest.inner_stride(1)) < std::abs(words.to_pitch);
  const bool few_rows = rows < 4 * Index{exec.threads()};
  if (nest.size > 1 && (exec.backend().is_synchronous() ? few_rows : rows_are_dense)) {
    parallel_for(exec, "gather", Range<2>({rows, nest.size}), GatherByWords<Word>{words});
  } else {
    parallel_for(exec, "gather", rows, GatherByRows<Word>{words});
  }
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
  if (alignment % 8 == 0) return gather_words<std::uint64_t>(exec, order, from, to);
  if (alignment % 4 == 0) return gather_words<std::uint32_t>(exec, order, from, to);
  gather_words<std::uint8_t>(exec, order, from, to);
}

}  // namespace yoke::detail

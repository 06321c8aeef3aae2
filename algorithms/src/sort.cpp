// The backends sort dense keys, with dense values of 4 or 8 bytes. Anything else is copied to the
// workspace first, or follows the keys by their order.

#include "yoke/sort.hpp"

#include <algorithm>
#include <bit>

#include "yoke/backends/kernel_table.hpp"
#include "yoke/copy.hpp"
#include "yoke/core/faults.hpp"
#include "yoke/core/message.hpp"
#include "yoke/detail/checks.hpp"
#include "yoke/parallel_for.hpp"

namespace yoke::detail {

void IndexOperand::expect_room_for(const char* operation, Index index) const {
  const Index most = is_signed ? highest<std::int32_t> : Index{highest<std::uint32_t>};
  if (element_bytes == 8 || index + first <= most) return;
  fail(operation, ": ", describe(*this), " holds integers of 32 bits, which cannot take the index ",
       index + first, "; use 64-bit integers");
}

namespace {

/// Dense arrays in one block of the pool, so that a call gets all or none of them.
class Workspace {
 public:
  /// Room for `count` rows of each size, in bytes. Throws if there is none.
  Workspace(const ExecutionSpace& exec, const char* operation, Index count,
            std::initializer_list<Index> row_bytes)
      : count_(count) {
    Index bytes = 0;
    for (const Index each : row_bytes) {
      const Index extents[] = {count, each};
      bytes += round_up(
          static_cast<Index>(checked_bytes(operation, "workspace", extents, 2, 8) / 8), alignment);
    }
    memory_ = Allocation(exec.backend(), bytes, MemorySpace::device, operation, "workspace");
  }

  /// The next array, as a vector.
  Operand take(Index element_bytes) {
    std::byte* const data = memory_.as<std::byte>() + used_;
    used_ += round_up(count_ * element_bytes, alignment);
    return {element_bytes == 0 ? nullptr : data,
            "workspace",
            "",
            memory_.location(),
            1,
            element_bytes,
            {count_},
            {1}};
  }

  /// The next array, with the shape of another.
  Operand take_like(const Operand& other) {
    Operand result = take(other.size() / count_ * other.element_bytes);
    result.rank = other.rank;
    result.element_bytes = other.element_bytes;
    std::copy_n(other.extents, other.rank, result.extents);
    result.make_dense(Layout::row_major);
    return result;
  }

 private:
  static constexpr Index alignment = 256;

  Index count_;
  Index used_ = 0;
  Allocation memory_;
};

void expect_one_length(const char* operation, const Operand& a, const Operand& b) {
  if (a.extents[0] != b.extents[0]) refuse_shapes(operation, a, b, "their lengths must be equal");
}

/// The narrowest words that number `count` things.
Index index_bytes(Index count) { return count <= Index{1} << 32 ? 4 : 8; }

IndexOperand as_indices(const Operand& words) { return {words, false, 0}; }

/// Takes the spare arrays from the workspace. `values` may have elements of no bytes.
void run_sort(const ExecutionSpace& exec, const char* operation, Workspace& workspace, KeyKind kind,
              const Operand& keys, const Operand& values, int key_bits = 0) {
  const auto key_bytes = static_cast<int>(keys.element_bytes);
  dispatch(exec.backend(), operation,
           SortJob{kind, key_bytes, static_cast<int>(values.element_bytes),
                   key_bits > 0 ? key_bits : 8 * key_bytes, keys.size(), keys.data,
                   workspace.take(key_bytes).data, values.data,
                   workspace.take(values.element_bytes).data});
}

std::string describe_bad_cell(const Fault& fault) {
  const auto [entry, cell, cells] = fault.values;
  return join("bin: cell_of(", entry, ") is ", cell, ", but starts has room for ", cells,
              " cells, counted from ", fault.label);
}

}  // namespace

/// Copies keys to the workspace, and numbers them. With `cells`, they are checked as indices.
struct NumberKeys {
  IndexVector keys;
  IndexVector copies;
  IndexVector numbers;
  Index first = 0;
  Index cells = -1;
  FaultSink faults{};

  YOKE_FUNCTION void operator()(Index i) const {
    Index key = keys.get(i);
    if (cells >= 0 && (key < first || key - first >= cells)) {
      faults.raise(i + first, key, cells);
      key = first;
    }
    copies.set(i, key - first);
    numbers.set(i, i);
  }
};

struct CopyIndices {
  IndexVector from;
  IndexVector to;
  Index first;

  YOKE_FUNCTION void operator()(Index i) const { to.set(i, from.get(i) + first); }
};

/// Finds where each cell starts among the sorted ones, by bisection.
struct FindStarts {
  IndexVector sorted;
  Index count;
  IndexVector starts;
  Index first;

  YOKE_FUNCTION void operator()(Index cell) const {
    Index start = 0;
    for (Index left = count; left > 0; left /= 2) {
      start += sorted.get(start + left / 2) < cell ? left - left / 2 : 0;
    }
    starts.set(cell, start + first);
  }
};

namespace {

/// The keys in order, and where each was.
struct Sorted {
  Operand keys;
  IndexOperand numbers;
};

/// Takes two arrays of keys and two of indices from the workspace.
Sorted sort_a_copy(const ExecutionSpace& exec, const char* operation, Workspace& workspace,
                   NumberKeys source, KeyKind kind, Index key_bytes, int key_bits = 0) {
  const Operand keys = workspace.take(key_bytes);
  const IndexOperand numbers = as_indices(workspace.take(index_bytes(keys.size())));
  source.copies = as_indices(keys).vector();
  source.numbers = numbers.vector();
  parallel_for(exec, operation, keys.size(), source);
  run_sort(exec, operation, workspace, kind, keys, numbers, key_bits);
  return {keys, numbers};
}

Sorted sort_a_copy(const ExecutionSpace& exec, const char* operation, Workspace& workspace,
                   const KeyOperand& keys) {
  return sort_a_copy(exec, operation, workspace, {as_indices(keys).vector(), {}, {}}, keys.kind,
                     keys.element_bytes);
}

void write_order(const ExecutionSpace& exec, const char* operation, const Sorted& sorted,
                 const IndexOperand& order) {
  parallel_for(exec, operation, order.size(),
               CopyIndices{sorted.numbers.vector(), order.vector(), order.first});
}

/// Sorts values that cannot go through the sort itself.
void sort_by_order(const ExecutionSpace& exec, const KeyOperand& keys, const Operand& values) {
  const Index count = keys.size();
  const Index numbers = index_bytes(count);
  Workspace workspace(exec, "sort", count,
                      {keys.element_bytes, keys.element_bytes, numbers, numbers,
                       values.size() / count * values.element_bytes});
  const Sorted sorted = sort_a_copy(exec, "sort", workspace, keys);
  const Operand moved = workspace.take_like(values);
  gather_rows(exec, sorted.numbers, values, moved);
  copy(exec, moved, values);
  copy(exec, sorted.keys, keys);
}

}  // namespace

void sort_vectors(const ExecutionSpace& exec, const KeyOperand& keys, const Operand* values) {
  const Checks checks(exec, "sort");
  if (values != nullptr) expect_one_length("sort", keys, *values);
  checks.writable(keys);
  if (values != nullptr) {
    checks.writable(*values);
    checks.separate_input(keys, *values);
  }
  const Index count = keys.size();
  if (count < 2) return;

  Operand words = keys;
  words.element_bytes = 0;
  words.data = nullptr;
  if (values != nullptr && values->size() > 0) {
    words = *values;
    const Index bytes = words.element_bytes;
    const bool rides = words.rank == 1 && (bytes == 4 || bytes == 8) &&
                       reinterpret_cast<std::uintptr_t>(words.data) % bytes == 0;
    if (!rides) return sort_by_order(exec, keys, *values);
  }
  const auto staged_bytes = [](const Operand& x) {
    return x.strides[0] == 1 ? 0 : x.element_bytes;
  };
  Workspace workspace(
      exec, "sort", count,
      {keys.element_bytes, words.element_bytes, staged_bytes(keys), staged_bytes(words)});
  const auto stage = [&](const Operand& x) {
    if (staged_bytes(x) == 0) return x;
    const Operand dense = workspace.take(x.element_bytes);
    copy(exec, x, dense);
    return dense;
  };
  const Operand dense_keys = stage(keys);
  const Operand dense_words = stage(words);
  run_sort(exec, "sort", workspace, keys.kind, dense_keys, dense_words);
  if (staged_bytes(keys) != 0) copy(exec, dense_keys, keys);
  if (staged_bytes(words) != 0) copy(exec, dense_words, words);
}

void find_order(const ExecutionSpace& exec, const KeyOperand& keys, const IndexOperand& order) {
  const Index count = keys.size();
  expect_one_length("argsort", keys, order);
  order.expect_room_for("argsort", count - 1);
  const Checks checks(exec, "argsort");
  checks.writable(order);
  checks.separate_input(keys, order);
  if (count == 0) return;

  Workspace workspace(
      exec, "argsort", count,
      {keys.element_bytes, keys.element_bytes, index_bytes(count), index_bytes(count)});
  write_order(exec, "argsort", sort_a_copy(exec, "argsort", workspace, keys), order);
}

void bin_indices(const ExecutionSpace& exec, const IndexOperand& cell_of,
                 const IndexOperand& starts, const IndexOperand& order) {
  const Index count = cell_of.size();
  const Index cells = starts.size() - 1;
  expect_one_length("bin", cell_of, order);
  if (cells < 0) {
    fail("bin: ", describe(starts), " is empty; it must have one entry more than there are cells");
  }
  order.expect_room_for("bin", count - 1);
  starts.expect_room_for("bin", count);
  const Checks checks(exec, "bin");
  for (const IndexOperand* output : {&starts, &order}) {
    checks.writable(*output);
    checks.separate_input(cell_of, *output);
  }
  checks.separate_input(starts, order);

  const Index key_bytes = index_bytes(cells);
  Workspace workspace(exec, "bin", count,
                      {key_bytes, key_bytes, index_bytes(count), index_bytes(count)});
  FindStarts search{{}, count, starts.vector(), starts.first};
  if (count > 0) {
    const FaultSink faults{exec.backend().fault_report(), describe_bad_cell,
                           cell_of.first == 0 ? "0" : "1"};
    const auto key_bits =
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(larger(cells - 1, Index{1}))));
    const Sorted sorted = sort_a_copy(exec, "bin", workspace,
                                      {cell_of.vector(), {}, {}, cell_of.first, cells, faults},
                                      KeyKind::unsigned_integer, key_bytes, key_bits);
    write_order(exec, "bin", sorted, order);
    search.sorted = as_indices(sorted.keys).vector();
  }
  parallel_for(exec, "bin", cells + 1, search);
}

}  // namespace yoke::detail

#pragma once

// What a SparseMatrix holds. `columns` and `values` have the short rows in slices, and after them
// the long rows, one by one.

#include <cstdint>

#include "yoke/backends/sliced_rows.hpp"
#include "yoke/copy.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/slice.hpp"
#include "yoke/sparse_matrix.hpp"

namespace yoke::detail {

inline constexpr const char* sparse_label = "SparseMatrix";
inline constexpr Index most_sparse_extent = highest<std::int32_t>;

struct SparsePattern {
  Extents<2> extents = Extents<2>::all(0);
  int slice_height = 0;
  Array<std::uint8_t> lengths;
  Array<Index> slice_starts;
  Array<std::int32_t> slice_bases;
  Array<SliceModel> slice_models;
  Index entries = 0;
  Index sliced_size = 0;  ///< The slices' part of `columns`.
  Array<Index> long_rows;
  Array<Index> long_starts;
  Array<Index> first_leaves;
  Array<std::int32_t> leaf_owners;
  Array<std::int32_t> columns;

  LongRows long_part() const {
    return {long_rows.size(),   leaf_owners.size(),  long_rows.data(),
            long_starts.data(), first_leaves.data(), leaf_owners.data()};
  }

  Slices slices() const {
    return {extents[0],          slice_height,       lengths.data(),
            slice_starts.data(), slice_bases.data(), slice_models.data()};
  }
};

/// Which triplets make each entry: those in `order` from `starts(e)` to below `starts(e + 1)`.
struct Assembly {
  Array<Index> order;
  Array<Index> starts;
};

template <Real T>
struct SparseStorage : SparsePattern {
  Array<T> values;
  Assembly assembly;  ///< Empty unless new values come as triplets.
};

template <class T>
SparseStorage<T>& storage_of(const char* operation, const std::shared_ptr<SparseStorage<T>>& a) {
  if (a == nullptr) fail(operation, ": the matrix has no memory; it was moved from");
  return *a;
}

template <class T>
SparseStorage<T>& reachable_storage(const ExecutionSpace& exec, const char* operation,
                                    const std::shared_ptr<SparseStorage<T>>& a) {
  Checks(exec, operation).reachable(named("A", storage_of(operation, a).slice_starts));
  return *a;
}

YOKE_FUNCTION inline Index first_at_least(const Index* ascending, Index count, Index value) {
  return first_where(count, [=](Index i) { return ascending[i] >= value; });
}

/// A contiguous operand.
template <class T>
View<T> dense_view(const Operand& vector) {
  return {Unchecked{}, static_cast<T*>(vector.data), {vector.size()}, {1}, vector.location};
}

/// `to(i) = from(i) − first`. Queued.
void convert_indices(const ExecutionSpace& exec, IndexVector from, Index first, IndexVector to,
                     Index count);

/// Throws unless x has A's columns and y its rows.
void check_spmv_shapes(const Extents<2>& extents, const Operand& x, const Operand& y);

/// Throws unless a SparseMatrix may have these extents.
void check_sparse_extents(const Extents<2>& extents);

/// Replaces each count with the sum of those before it. Queued.
void accumulate_counts(const ExecutionSpace& exec, View<Index> counts);

/// Gives each of a CPU's slices its model. The columns must be in place. Queued.
void find_models(const ExecutionSpace& exec, SparsePattern& a);

/// Makes a matrix of valid compressed rows. Waits.
template <Real T>
typename Sparse<T>::Owner store_rows(const ExecutionSpace& exec, const Extents<2>& extents,
                                     View<const Index> row_starts, View<const std::int32_t> columns,
                                     View<const T> values);

/// The value of each entry, from those of the triplets.
template <Real T>
Array<T> assemble(const ExecutionSpace& exec, const Assembly& assembly, const Operand& values);

/// Waits for one element.
template <ArrayOrView A>
ElementOf<A> element_of(const ExecutionSpace& exec, const A& vector, Index i) {
  ElementOf<A> value{};
  yoke::copy(exec, slice(vector, between(i, i + 1)), view(&value, 1));
  return value;
}

}  // namespace yoke::detail

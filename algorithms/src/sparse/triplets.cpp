// From triplets to compressed rows: a stable sort by place, and a sum over each run of one place.

#include "storage.hpp"
#include "yoke/compact.hpp"
#include "yoke/parallel_for.hpp"
#include "yoke/parallel_reduce.hpp"
#include "yoke/sort.hpp"

namespace yoke::detail {
namespace {

/// A place is one number: the row, and below it the column.
constexpr int column_bits = 31;

[[noreturn]] void refuse_place(const ExecutionSpace& exec, const IndexOperand& indices, Index i,
                               Index extent, const char* what) {
  Array<Index> found(exec, {1});
  IndexVector one = indices.vector();
  one.data = static_cast<std::byte*>(one.data) + i * one.stride * indices.element_bytes;
  convert_indices(exec, one, 0, index_operand("", found).vector(), 1);
  fail(sparse_label, ": ", indices.name, "(", i + indices.first, ") is ",
       element_of(exec, found, 0), ", but the matrix has ", extent, what, ", counted from ",
       indices.first);
}

Array<Index> places_of(const ExecutionSpace& exec, const Extents<2>& extents,
                       const IndexOperand& row_of, const IndexOperand& column_of) {
  Array<Index> result(uninitialized, exec, {row_of.size()}, sparse_label);
  Index* const places = result.data();
  const IndexVector rows = row_of.vector();
  const IndexVector columns = column_of.vector();
  const Index first = row_of.first;
  const Index height = extents[0];
  const Index width = extents[1];
  // Twice a bad triplet's number, and one more if its row is good.
  const Index bad =
      parallel_reduce(exec, sparse_label, result.size(), Min<Index>{}, YOKE_KERNEL((Index i) {
                        const Index row = rows.get(i);
                        const Index column = columns.get(i);
                        if (row < first || row - first >= height) return 2 * i;
                        if (column < first || column - first >= width) return 2 * i + 1;
                        places[i] = (row - first) << column_bits | (column - first);
                        return highest<Index>;
                      }));
  if (bad == highest<Index>) return result;
  if (bad % 2 == 0) refuse_place(exec, row_of, bad / 2, height, " rows");
  refuse_place(exec, column_of, bad / 2, width, " columns");
}

/// Sorts the places.
Assembly find_runs(const ExecutionSpace& exec, Array<Index>& places) {
  const Index count = places.size();
  Array<Index> order(uninitialized, exec, {count}, sparse_label);
  Index* const numbers = order.data();
  parallel_for(exec, sparse_label, count, YOKE_KERNEL((Index i) { numbers[i] = i; }));
  yoke::sort(exec, places, order);
  Array<Index> starts(uninitialized, exec, {count + 1}, sparse_label);
  const Index* const sorted = places.data();
  const Index found = yoke::compact(exec, sparse_label, count + 1, YOKE_KERNEL((Index i) {
                                      return i == 0 || i == count || sorted[i] != sorted[i - 1];
                                    }),
                                    starts);
  starts.resize({found});
  return {std::move(order), std::move(starts)};
}

/// Sets each entry's column, and each row's start.
void compress(const ExecutionSpace& exec, const Index* places, View<const Index> runs,
              View<Index> row_starts, View<std::int32_t> columns) {
  const Index entries = columns.size();
  parallel_for(exec, sparse_label, entries, YOKE_KERNEL((Index e) {
                 columns(e) = static_cast<std::int32_t>(places[runs(e)] & most_sparse_extent);
               }));
  parallel_for(exec, sparse_label, row_starts.size(), YOKE_KERNEL((Index row) {
                 row_starts(row) = first_where(
                     entries, [&](Index e) { return places[runs(e)] >> column_bits >= row; });
               }));
}

}  // namespace

template <Real T>
Array<T> assemble(const ExecutionSpace& exec, const Assembly& assembly, const Operand& values) {
  Array<T> result(uninitialized, exec, {assembly.starts.size() - 1}, sparse_label);
  T* const sums = result.data();
  const Index* const order = assembly.order.data();
  const Index* const starts = assembly.starts.data();
  const auto terms = strided_view<const T, 1>(values);
  parallel_for(exec, sparse_label, result.size(), YOKE_KERNEL((Index e) {
                 T sum = terms(order[starts[e]]);
                 for (Index i = starts[e] + 1; i < starts[e + 1]; ++i) sum += terms(order[i]);
                 sums[e] = sum;
               }));
  return result;
}

template <Real T>
auto Sparse<T>::from_triplets(const ExecutionSpace& exec, const Extents<2>& extents,
                              const IndexOperand& row_of, const IndexOperand& column_of,
                              const Operand& values) -> Owner {
  check_sparse_extents(extents);
  const Checks checks(exec, sparse_label);
  checks.same_shape(row_of, values);
  checks.same_shape(column_of, values);
  checks.reachable<Operand>(row_of);
  checks.reachable<Operand>(column_of);
  checks.reachable(values);
  exec.backend().refuse_while_recording(sparse_label, "making a matrix");

  Array<Index> places = places_of(exec, extents, row_of, column_of);
  Assembly assembly = find_runs(exec, places);
  Array<Index> row_starts(uninitialized, exec, {extents[0] + 1}, sparse_label);
  Array<std::int32_t> columns(uninitialized, exec, {assembly.starts.size() - 1}, sparse_label);
  compress(exec, places.data(), assembly.starts.view(), row_starts.view(), columns.view());
  places = {};
  const Array<T> sums = assemble<T>(exec, assembly, values);
  Owner a = store_rows<T>(exec, extents, row_starts.view(), columns.view(), sums.view());
  a->assembly = std::move(assembly);
  return a;
}

#define YOKE_TRIPLETS(T, ...)                                                                      \
  template Array<T> assemble(const ExecutionSpace&, const Assembly&, const Operand&);              \
  template auto Sparse<T>::from_triplets(const ExecutionSpace&, const Extents<2>&,                 \
                                         const IndexOperand&, const IndexOperand&, const Operand&) \
      -> Owner;
YOKE_DETAIL_FOR_EACH_REAL(YOKE_TRIPLETS)

}  // namespace yoke::detail

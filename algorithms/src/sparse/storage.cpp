// Between compressed rows and a SparseMatrix's own storage, in both directions.

#include "storage.hpp"

#include "yoke/compact.hpp"
#include "yoke/core/atomics.hpp"
#include "yoke/mirror.hpp"
#include "yoke/parallel_for.hpp"
#include "yoke/parallel_scan.hpp"

namespace yoke::detail {

/// Copies the entries of a matrix from compressed rows to its storage, or back.
template <class Word>
struct EntryMover {
  const Index* row_starts;
  const Word* from;
  Word* to;
  bool stores;

  YOKE_FUNCTION void move(Index row, Index j, Index stored) const {
    const Index compressed = row_starts[row] + j;
    to[stores ? stored : compressed] = from[stores ? compressed : stored];
  }
};

template <class Word>
struct MoveShortRow : EntryMover<Word> {
  Slices slices;

  YOKE_FUNCTION void operator()(Index row) const {
    if constexpr (std::is_same_v<Word, std::int32_t>) {
      const Index slice = row / slices.height;
      if (slices.bases != nullptr && slices.bases[slice] != no_base) return move_gaps(slice, row);
    }
    slices.for_each_entry(row, [&](int j, Index stored) { this->move(row, j, stored); });
  }

  YOKE_FUNCTION void move_gaps(Index slice, Index row) const {
    const Index start = slices.starts[slice];
    std::int32_t column = slices.bases[slice];
    slices.for_each_entry(row, [&](int j, Index stored) {
      const Index compressed = this->row_starts[row] + j;
      if (this->stores) {
        reinterpret_cast<ColumnGap*>(this->to + start)[stored - start] =
            static_cast<ColumnGap>(this->from[compressed] - column);
        column = this->from[compressed];
      } else {
        column += reinterpret_cast<const ColumnGap*>(this->from + start)[stored - start];
        this->to[compressed] = column;
      }
    });
  }
};

template <class Word>
struct MoveLeaf : EntryMover<Word> {
  LongRows rows;
  int width;  ///< The steps that share a leaf.

  YOKE_FUNCTION void operator()(Index i, int lane) const {
    const LongRows::Leaf leaf = rows.leaf(i);
    const Index row = rows.rows[leaf.number];
    const Index first = leaf.start - rows.starts[leaf.number];
    for (int j = lane; j < leaf.count; j += width) this->move(row, first + j, leaf.start + j);
  }
};

namespace {

enum class Direction : bool { extract, store };

template <class Word>
void move_entries(const ExecutionSpace& exec, const SparsePattern& a, const Index* row_starts,
                  Direction direction, const Word* from, Word* to) {
  const EntryMover<Word> mover{row_starts, from, to, direction == Direction::store};
  parallel_for(exec, sparse_label, a.extents[0], MoveShortRow<Word>{mover, a.slices()});
  const int width = exec.backend().is_synchronous() ? 1 : tree_lanes;
  parallel_for(exec, sparse_label, Range<2>({a.leaf_owners.size(), width}),
               MoveLeaf<Word>{mover, a.long_part(), width});
}

template <class T>
Array<T> sparse_array(const ExecutionSpace& exec, Index size) {
  return {uninitialized, exec, {size}, sparse_label};
}

/// A warp's loads are quickest if they start on a cache line, or at least on a sector. The gaps add
/// less than a twelfth to a matrix of long rows, and less than the row starts would to any other.
int gpu_slice_grain(const SparsePattern& a) { return a.entries >= 16 * a.extents[0] ? 32 : 8; }

/// Sets the rows' lengths and the slices' starts.
void lay_out_slices(const ExecutionSpace& exec, const Index* row_starts, SparsePattern& a) {
  const int height = exec.kind() == BackendKind::cuda ? gpu_slice_height : cpu_slice_height;
  const Index rows = a.extents[0];
  const Index slices = ceil_div(rows, height);
  const int grain = height == cpu_slice_height ? 1 : gpu_slice_grain(a);
  a.slice_height = height;
  a.lengths = sparse_array<std::uint8_t>(exec, slices * height);
  a.slice_starts = sparse_array<Index>(exec, slices + 1);
  std::uint8_t* const lengths = a.lengths.data();
  Index* const starts = a.slice_starts.data();
  parallel_for(exec, sparse_label, a.lengths.size(), YOKE_KERNEL((Index row) {
                 const Index length = row < rows ? row_starts[row + 1] - row_starts[row] : 0;
                 lengths[row] =
                     length > most_chained_entries ? long_row : static_cast<std::uint8_t>(length);
               }));
  parallel_for(exec, sparse_label, slices + 1, YOKE_KERNEL((Index slice) {
                 Index count = 0;
                 for (int lane = 0; lane < height && slice < slices; ++lane) {
                   count += entries_in_slice(lengths[slice * height + lane]);
                 }
                 starts[slice] = round_up(count, grain);
               }));
  accumulate_counts(exec, a.slice_starts.view());
  a.sliced_size = element_of(exec, a.slice_starts, slices);
}

/// Gives a base to each of a GPU's slices whose gaps all fit. One whose rows fill less than half of
/// it gets none: its entries are better loaded across the rows, which takes whole columns.
void find_bands(const ExecutionSpace& exec, const Index* row_starts, const std::int32_t* columns,
                SparsePattern& a) {
  constexpr int height = gpu_slice_height;
  a.slice_bases = sparse_array<std::int32_t>(exec, a.slices().count());
  std::int32_t* const bases = a.slice_bases.data();
  const std::uint8_t* const lengths = a.lengths.data();
  parallel_for(exec, sparse_label, a.slice_bases.size(), YOKE_KERNEL((Index slice) {
                 std::int32_t least = highest<std::int32_t>;
                 int count = 0;
                 int longest = 0;
                 for (Index row = slice * height; row < (slice + 1) * height; ++row) {
                   const int length = entries_in_slice(lengths[row]);
                   if (length > 0) least = smaller(least, columns[row_starts[row]]);
                   count += length;
                   longest = larger(longest, length);
                 }
                 bases[slice] = 2 * count > height * longest ? least : no_base;
               }));
  parallel_for(exec, sparse_label, a.extents[0], YOKE_KERNEL((Index row) {
                 Index column = yoke::atomic_load(bases[row / height]);
                 const int length = column == no_base ? 0 : entries_in_slice(lengths[row]);
                 bool fits = true;
                 for (int j = 0; j < length; ++j) {
                   const Index gap = columns[row_starts[row] + j] - column;
                   fits = fits && gap >= 0 && gap <= highest<ColumnGap>;
                   column += gap;
                 }
                 if (!fits) yoke::atomic_store(bases[row / height], no_base);
               }));
}

/// Lists the long rows and their leaves. Returns where the last ends.
Index lay_out_long_rows(const ExecutionSpace& exec, const Index* row_starts, SparsePattern& a) {
  auto found = sparse_array<Index>(exec, a.entries / (most_chained_entries + 1));
  const std::uint8_t* const lengths = a.lengths.data();
  const Index count =
      yoke::compact(exec, sparse_label, a.extents[0],
                    YOKE_KERNEL((Index row) { return lengths[row] == long_row; }), found);
  if (count == 0) return a.sliced_size;
  a.long_rows = yoke::to_space(exec, slice(found, between(0, count)));
  a.long_starts = sparse_array<Index>(exec, count + 1);
  a.first_leaves = sparse_array<Index>(exec, count + 1);
  const Index* const rows = a.long_rows.data();
  Index* const starts = a.long_starts.data();
  Index* const first_leaves = a.first_leaves.data();
  parallel_for(exec, sparse_label, count + 1, YOKE_KERNEL((Index i) {
                 starts[i] = i < count ? row_starts[rows[i] + 1] - row_starts[rows[i]] : 0;
                 first_leaves[i] = ceil_div(starts[i], leaf_size);
               }));
  accumulate_counts(exec, a.long_starts.view());
  accumulate_counts(exec, a.first_leaves.view());
  const IndexVector all_starts = index_operand("", a.long_starts).vector();
  convert_indices(exec, all_starts, -a.sliced_size, all_starts, count + 1);

  a.leaf_owners = sparse_array<std::int32_t>(exec, element_of(exec, a.first_leaves, count));
  std::int32_t* const owners = a.leaf_owners.data();
  parallel_for(exec, sparse_label, a.leaf_owners.size(), YOKE_KERNEL((Index leaf) {
                 owners[leaf] =
                     static_cast<std::int32_t>(first_at_least(first_leaves, count, leaf + 1) - 1);
               }));
  return element_of(exec, a.long_starts, count);
}

/// They would add half to a matrix with few entries in a row, so they are not kept.
Array<Index> row_starts_of(const ExecutionSpace& exec, const SparsePattern& a) {
  const Index rows = a.extents[0];
  auto result = sparse_array<Index>(exec, rows + 1);
  Index* const starts = result.data();
  const std::uint8_t* const lengths = a.lengths.data();
  const Index* const long_rows = a.long_rows.data();
  const Index* const long_starts = a.long_starts.data();
  const Index count = a.long_rows.size();
  parallel_for(exec, sparse_label, rows + 1, YOKE_KERNEL((Index row) {
                 Index length = row < rows ? lengths[row] : 0;
                 if (length == long_row) {
                   const Index number = first_at_least(long_rows, count, row);
                   length = long_starts[number + 1] - long_starts[number];
                 }
                 starts[row] = length;
               }));
  accumulate_counts(exec, result.view());
  return result;
}

/// The indices in another type, and counted from 0.
template <class To>
Array<To> converted_indices(const ExecutionSpace& exec, const Operand& from, Index first) {
  auto result = sparse_array<To>(exec, from.size());
  const IndexVector source = IndexOperand{from, true, first}.vector();
  const IndexVector target = index_operand("", result).vector();
  convert_indices(exec, source, first, target, from.size());
  return result;
}

}  // namespace

void convert_indices(const ExecutionSpace& exec, IndexVector from, Index first, IndexVector to,
                     Index count) {
  parallel_for(exec, sparse_label, count,
               YOKE_KERNEL((Index i) { to.set(i, from.get(i) - first); }));
}

void check_sparse_extents(const Extents<2>& extents) {
  if (smaller(extents[0], extents[1]) >= 0 && larger(extents[0], extents[1]) <= most_sparse_extent)
    return;
  fail(sparse_label, ": the matrix is ", shape_text(extents.data(), 2),
       "; each extent must be from 0 to ", most_sparse_extent);
}

void accumulate_counts(const ExecutionSpace& exec, View<Index> counts) {
  parallel_scan(exec, sparse_label, Scan::exclusive, Sum<Index>{}, counts, counts, no_total);
}

template <Real T>
typename Sparse<T>::Owner store_rows(const ExecutionSpace& exec, const Extents<2>& extents,
                                     View<const Index> row_starts, View<const std::int32_t> columns,
                                     View<const T> values) {
  auto a = std::make_shared<SparseStorage<T>>();
  a->extents = extents;
  a->entries = columns.size();
  lay_out_slices(exec, row_starts.data(), *a);
  if (a->slice_height == gpu_slice_height) find_bands(exec, row_starts.data(), columns.data(), *a);
  const Index size = lay_out_long_rows(exec, row_starts.data(), *a);
  a->columns = sparse_array<std::int32_t>(exec, size);
  a->values = sparse_array<T>(exec, size);
  move_entries(exec, *a, row_starts.data(), Direction::store, columns.data(), a->columns.data());
  move_entries(exec, *a, row_starts.data(), Direction::store, values.data(), a->values.data());
  if (a->slice_height == cpu_slice_height) find_models(exec, *a);
  exec.fence();
  return a;
}

template <Real T>
auto Sparse<T>::from_csr(const ExecutionSpace& exec, const CsrOperands& csr) -> Owner {
  check_sparse_extents(csr.extents);
  const Checks checks(exec, sparse_label);
  for (const Operand* part : {&csr.row_starts, &csr.columns, &csr.values}) checks.reachable(*part);
  exec.backend().refuse_while_recording(sparse_label, "making a matrix");
  const auto row_starts = converted_indices<Index>(exec, csr.row_starts, csr.first);
  const auto store = [&](View<const std::int32_t> columns) {
    return store_rows<T>(exec, csr.extents, row_starts.view(), columns,
                         dense_view<const T>(csr.values));
  };
  if (csr.columns.element_bytes == sizeof(std::int32_t) && csr.first == 0) {
    return store(dense_view<const std::int32_t>(csr.columns));
  }
  const auto columns = converted_indices<std::int32_t>(exec, csr.columns, csr.first);
  return store(columns.view());
}

template <Real T>
void Sparse<T>::set_values(const ExecutionSpace& exec, const Owner& owner, const Operand& values) {
  SparseStorage<T>& a = reachable_storage(exec, "set_values", owner);
  const bool assembles = a.assembly.order.size() > 0;
  const Index count = assembles ? a.assembly.order.size() : a.entries;
  if (values.size() != count) {
    fail("set_values: ", describe_shape(values), ", but the matrix was made of ", count,
         assembles ? " triplets" : " entries");
  }
  Checks(exec, "set_values").reachable(values);
  Array<T> dense;
  if (assembles) {
    dense = assemble<T>(exec, a.assembly, values);
  } else if (values.strides[0] != 1) {
    dense = yoke::to_space(exec, strided_view<const T, 1>(values));
  }
  const Array<Index> row_starts = row_starts_of(exec, a);
  move_entries(exec, a, row_starts.data(), Direction::store,
               dense.size() > 0 ? dense.data() : static_cast<const T*>(values.data),
               a.values.data());
}

template <Real T>
CsrArrays<T> Sparse<T>::to_csr(const ExecutionSpace& exec, const Owner& owner) {
  const SparseStorage<T>& a = reachable_storage(exec, "to_csr", owner);
  Array<Index> row_starts = row_starts_of(exec, a);
  auto columns = sparse_array<std::int32_t>(exec, a.entries);
  auto values = sparse_array<T>(exec, a.entries);
  move_entries(exec, a, row_starts.data(), Direction::extract, a.columns.data(), columns.data());
  move_entries(exec, a, row_starts.data(), Direction::extract, a.values.data(), values.data());
  return {std::move(row_starts), converted_indices<Index>(exec, operand("", columns), 0),
          std::move(values)};
}

#define YOKE_STORAGE(T, ...)                                                                \
  template Sparse<T>::Owner store_rows(const ExecutionSpace&, const Extents<2>&,            \
                                       View<const Index>, View<const std::int32_t>,         \
                                       View<const T>);                                      \
  template auto Sparse<T>::from_csr(const ExecutionSpace&, const CsrOperands&) -> Owner;    \
  template void Sparse<T>::set_values(const ExecutionSpace&, const Owner&, const Operand&); \
  template CsrArrays<T> Sparse<T>::to_csr(const ExecutionSpace&, const Owner&);
YOKE_DETAIL_FOR_EACH_REAL(YOKE_STORAGE)

}  // namespace yoke::detail

#include <array>
#include <utility>

#include "gemv_sums.hpp"
#include "yoke/backends/scratch.hpp"
// Last:
#include "leaf_sums.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

/// Rows that give no lane of the tree a second term, in exactly `Vectors` vectors.
template <int Vectors, class T>
void sum_short_rows(const Matrix<const T>& a, const T* HWY_RESTRICT x, T* HWY_RESTRICT sums,
                    bool from_afar) {
  constexpr int last = (Vectors - 1) * width<T>;
  const FirstLanes<Tag<T>> present(a.columns - last);
  const Vector<T> last_x = present.load(x + last);
  const T* row = a.data;
  for (Index i = 0, rows = a.rows, stride = a.row_stride; i < rows; ++i, row += stride) {
    for (int v = 0; from_afar && v < Vectors; ++v)
      prefetch<Cache::l2>(row + v * width<T>, rows_lead_bytes);
    sums[i] = fold_vector(Tag<T>{}, fold_vectors<Vectors>([&](int v) YOKE_INLINED {
                            if (v + 1 == Vectors) return hn::Mul(present.load(row + last), last_x);
                            return hn::Mul(load(row + v * width<T>), load(x + v * width<T>));
                          }));
  }
}

template <class T, int... Counts>
constexpr auto short_row_kernels(std::integer_sequence<int, Counts...>) {
  return std::array{sum_short_rows<Counts + 1, T>...};
}

/// Rows that share the loads of x. From memory, they also keep more streams in flight.
constexpr int rows_at_once = 4;

/// With AVX-512, one row with its lanes in registers beats several with theirs in memory.
constexpr bool sums_rows_singly = HWY_TARGET == HWY_AVX3;

/// Dense rows of one leaf at most.
template <class T>
HWY_NOINLINE void sum_leaves(const Matrix<const T>& a, const T* x, T* sums, Residency residency) {
  const TakeProducts take;
  Index row = 0;
  if constexpr (width<T> > 1 && !sums_rows_singly) {
    for (; row + rows_at_once <= a.rows; row += rows_at_once) {
      StoredLanes<rows_at_once, T, TakeProducts> lanes({a.at(row, 0), x, a.columns}, a.row_stride,
                                                       take);
      if (residency.beyond_own_cache) {
        lanes.template sum<1>(sums + row);
      } else {
        lanes.template sum<2>(sums + row);
      }
    }
  }
  for (; row < a.rows; ++row) {
    const Leaf<T> leaf{a.at(row, 0), x, a.columns, !residency.beyond_own_cache};
    if constexpr (sums_rows_singly) {
      // Going from one short row to the next restarts the hardware's prefetcher.
      const bool prefetches = residency.interleaves() && a.rows > rows_at_once;
      const Index lead = rows_at_once * a.row_stride * Index{sizeof(T)};
      sums[row] = sum_in_registers(leaf, take, prefetches ? lead : 0);
    } else {
      sums[row] = sum_leaf(leaf, take);
    }
  }
}

template <class T>
void sum_gathered_leaves(const Matrix<const T>& a, const T* x, T* sums) {
  const Scratch<T> memory(a.columns);
  T* const gathered = memory.data();
  for (Index row = 0; row < a.rows; ++row) {
    for (Index i = 0; i < a.columns; ++i) gathered[i] = *a.at(row, i);
    sum_leaves<T>({gathered, 1, a.columns, 0, 1}, x, sums + row, {});
  }
}

/// A few rows take each leaf of x in turn, while it is in L1.
template <class T>
HWY_NOINLINE void sum_long_rows(const Matrix<const T>& a, const T* x, T* sums,
                                Residency residency) {
  using Combiner = PairwiseCombiner<Sum<T>>;
  for (Index top = 0; top < a.rows; top += rows_at_once) {
    const Index rows = smaller(Index{rows_at_once}, a.rows - top);
    Combiner leaves[rows_at_once] = {Combiner({}), Combiner({}), Combiner({}), Combiner({})};
    for (Index first = 0; first < a.columns; first += leaf_size) {
      const Matrix<const T> part =
          a.block(top, first, rows, smaller(Index{leaf_size}, a.columns - first));
      T part_sums[rows_at_once];
      if (a.column_stride != 1) {
        sum_gathered_leaves(part, x + first, part_sums);
      } else {
        sum_leaves(part, x + first, part_sums, residency);
      }
      for (Index i = 0; i < rows; ++i) leaves[i].push(part_sums[i]);
    }
    for (Index i = 0; i < rows; ++i) sums[top + i] = leaves[i].total();
  }
}

/// Takes as many dense rows as make equal parts, and returns their count. The rows that are summed
/// together lie far apart, so that each stream goes on into its next row.
template <class T>
HWY_NOINLINE Index sum_interleaved_rows(const Matrix<const T>& a, const T* x, T* sums) {
  using Combiner = PairwiseCombiner<Sum<T>>;
  const Index part = a.rows / interleaved_streams;
  for (Index row = 0; row < part; ++row) {
    Combiner leaves[interleaved_streams] = {Combiner({}), Combiner({}), Combiner({}), Combiner({})};
    for (Index first = 0; first < a.columns; first += leaf_size) {
      T found[interleaved_streams];
      dot_interleaved_leaves<true, T>(
          {a.at(row, first), x + first, smaller(Index{leaf_size}, a.columns - first)},
          part * a.row_stride, found);
      for (int i = 0; i < interleaved_streams; ++i) leaves[i].push(found[i]);
    }
    for (int i = 0; i < interleaved_streams; ++i) sums[row + i * part] = leaves[i].total();
  }
  return interleaved_streams * part;
}

/// Whether dense rows of this length gain from that. With AVX2 they do on any CPU.
bool interleaves_rows(Index columns, Residency residency) {
  return columns >= leaf_size / 2 &&
         (HWY_TARGET == HWY_AVX2 ? residency.beyond_all_caches
                                 : sums_rows_singly && residency.interleaves());
}

/// Whether dense rows of this length come fastest as one stream. With AVX-512 they do when left to
/// the hardware's prefetcher. With AVX2 they do from the shared cache, where stores of lanes would
/// hold them up.
template <class T>
bool streams_rows(Index columns, Residency residency) {
  if (!lanes_fit_registers<T> || !residency.beyond_own_cache) return false;
  if (sums_rows_singly) return !residency.prefetches && columns > leaf_size;
  return HWY_TARGET == HWY_AVX2 && !residency.beyond_all_caches && columns >= leaf_size / 2;
}

template <class T>
void sum_rows_in_order(const Matrix<const T>& a, const T* x, T* sums, Residency residency) {
  if (a.column_stride == 1 && streams_rows<T>(a.columns, residency)) {
    for (Index row = 0; row < a.rows; ++row)
      sums[row] = dense_dot(a.at(row, 0), x, a.columns, false);
    return;
  }
  if (a.columns > leaf_size || a.column_stride != 1) return sum_long_rows(a, x, sums, residency);
  if constexpr (FirstLanes<Tag<T>>::has_masks) {
    static constexpr auto kernels =
        short_row_kernels<T>(std::make_integer_sequence<int, leaf_vectors<T>>());
    if (a.columns <= tree_lanes)
      return kernels[(a.columns - 1) / width<T>](a, x, sums, residency.beyond_own_cache);
  }
  sum_leaves(a, x, sums, residency);
}

}  // namespace

template <class T>
[[gnu::flatten]] void sum_by_rows(const Matrix<const T>& a, const T* x, T* sums,
                                  Residency residency) {
  if (!interleaves_rows(a.columns, residency) || a.column_stride != 1)
    return sum_rows_in_order(a, x, sums, residency);
  const Index done = sum_interleaved_rows(a, x, sums);
  if (done < a.rows)
    sum_rows_in_order(a.block(done, 0, a.rows - done, a.columns), x, sums + done, residency);
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(sum_by_rows)

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

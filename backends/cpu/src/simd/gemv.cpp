// Each element of the result is the `dot` of a row of A with x, in the reduction tree's order.
// A task is a band of rows over a subtree of columns. Columns are cut only when there are too few
// bands for the threads.
//
// By rows, each row is an ordinary dot. By columns, the SIMD lanes are rows instead: one pass takes
// the 8 columns of one tree lane. Visiting the tree lanes in bit-reversed order turns folding by
// halves into pairwise combining, so a stack of one band per level is all that must be kept.

#include <bit>

#include "kernels.hpp"
#include "yoke/core/allocation.hpp"
#include "yoke/cpu/team.hpp"
// Last:
#include "leaf_sums.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

/// A band's part of one column is a page, and the stack's busy levels stay in L1.
template <class T>
constexpr Index most_band_rows = 4096 / sizeof(T);

template <class T>
void sum_by_rows(const Matrix<const T>& a, const T* x, T* sums) {
  alignas(cache_line_bytes) T gathered[leaf_size];
  for (Index row = 0; row < a.rows; ++row) {
    PairwiseCombiner<Sum<T>> leaves({});
    for (Index first = 0; first < a.columns; first += leaf_size) {
      const Index count = smaller(Index{leaf_size}, a.columns - first);
      const T* terms = a.at(row, first);
      if (a.column_stride != 1) {
        for (Index i = 0; i < count; ++i) gathered[i] = terms[i * a.column_stride];
        terms = gathered;
      }
      leaves.push(dot_leaf(terms, x + first, count));
    }
    sums[row] = leaves.total();
  }
}

/// One tree lane of a band: its columns, and their elements of x.
template <class T>
struct Lane {
  const T* columns[tree_rows];
  T x[tree_rows];
  int count;
};

/// Sums a lane and adds, from the top down, the `merges` stack levels at `stack`. The result
/// replaces the lowest of them. `Count` is the lane's count where the compiler may unroll for it.
template <int Count, class T>
void push_lane(const Lane<T> lane, Index rows, T* stack, int merges) {
  const int count = Count > 0 ? Count : lane.count;
  const auto finish = [&](Index row, const auto& fetch) {
    Vector<T> sum = splat(T{0});
    for (int c = 0; c < count; ++c) {
      sum = fused(fetch(lane.columns[c] + row), splat(lane.x[c]), sum);
    }
    for (int level = merges - 1; level >= 0; --level) {
      sum = hn::Add(load(stack + level * most_band_rows<T> + row), sum);
    }
    store(sum, stack + row);
  };
  Index row = 0;
  for (; row + width<T> <= rows; row += width<T>) finish(row, [](const T* at) { return load(at); });
  if (row < rows) finish(row, [&](const T* at) { return load_first(at, rows - row); });
}

constexpr int reversed_bits(int value, int count) {
  int reversed = 0;
  for (int bit = 1; bit < count; bit *= 2, value /= 2) reversed = reversed * 2 + value % 2;
  return reversed;
}

/// The bands that `sum_by_columns` stacks for this many columns.
Index stack_levels(Index columns) {
  return static_cast<Index>(
      std::bit_width(static_cast<std::uint64_t>(pieces(columns, leaf_size) * tree_lanes)));
}

/// Leaves the sums in the first band of `stack`.
template <class T>
void sum_by_columns(const Matrix<const T>& a, const T* x, T* stack) {
  Index depth = 0;
  for (Index first = 0; first < a.columns; first += leaf_size) {
    const Index count = smaller(Index{leaf_size}, a.columns - first);
    const auto lanes = static_cast<int>(power_of_two_above(smaller(count, Index{tree_lanes})));
    for (int visit = 0; visit < lanes; ++visit) {
      Lane<T> lane{};
      for (Index c = reversed_bits(visit, lanes); c < count; c += tree_lanes, ++lane.count) {
        lane.columns[lane.count] = a.at(0, first + c);
        lane.x[lane.count] = x[first + c];
      }
      // The last lane of all leaves nothing waiting.
      int merges = std::countr_one(static_cast<std::uint64_t>(first / leaf_size * lanes + visit));
      if (visit == lanes - 1 && first + count == a.columns) merges = static_cast<int>(depth);
      depth -= merges;
      T* top = stack + depth++ * most_band_rows<T>;
      if (lane.count == tree_rows) {
        push_lane<tree_rows>(lane, a.rows, top, merges);
      } else {
        push_lane<0>(lane, a.rows, top, merges);
      }
    }
  }
}

template <class T>
void run(Backend& backend, const ProductJob<T>& job) {
  if (scales_only(backend, job)) return;
  const DefaultFloatMode mode;
  const Scaling<T> scaling(job);
  const Matrix<const T>& a = job.a;
  const auto workspace = [&](Index count) {
    return count == 0 ? Allocation()
                      : Allocation(backend, count * sizeof(T), MemorySpace::host, "gemv");
  };

  const T* x = job.b.data;
  const Allocation dense_x = workspace(job.b.row_stride == 1 ? 0 : a.columns);
  if (job.b.row_stride != 1) {
    for (Index k = 0; k < a.columns; ++k) dense_x.as<T>()[k] = *job.b.at(k, 0);
    x = dense_x.as<T>();
  }

  const bool by_columns = a.row_stride == 1 && a.rows > 1;
  const int threads = threads_for(backend, a.rows * a.columns * Index{sizeof(T)});
  const Index wanted_tasks = threads == 1 ? 1 : threads * 8;
  // By columns, a narrow band wastes most of each page, so long rows are cut first.
  const Index leaves = pieces(a.columns, leaf_size);
  const Index wanted_bands = by_columns ? pieces(threads, leaves) : wanted_tasks;
  const auto band_rows =
      smaller(round_up(pieces(a.rows, wanted_bands), by_columns ? width<T> : 1), most_band_rows<T>);
  const Index bands = pieces(a.rows, band_rows);
  const Index length = leaf_size * power_of_two_above(pieces(leaves, pieces(wanted_tasks, bands)));
  const Index subtrees = pieces(a.columns, length);

  const Index stack_size =
      by_columns ? stack_levels(smaller(length, a.columns)) * most_band_rows<T> : 0;
  const Allocation stacks = workspace(threads * stack_size);
  const Allocation partial = workspace(subtrees == 1 ? 0 : a.rows * subtrees);
  const auto finish = [&](Index row, T sum) {
    T* y = job.c.at(row, 0);
    *y = scaling(DotOf<T>::finish(sum), y);
  };

  run_team(threads, [&](Member member) {
    T row_sums[most_band_rows<T>];
    T* sums = by_columns ? stacks.as<T>() + member.rank * stack_size : row_sums;
    const Share mine = member.share(bands * subtrees);
    for (Index task = mine.begin; task < mine.end; ++task) {
      const Index row = task % bands * band_rows;
      const Index subtree = task / bands;
      const Index column = subtree * length;
      const auto part = a.block(row, column, smaller(band_rows, a.rows - row),
                                smaller(length, a.columns - column));
      (by_columns ? sum_by_columns<T> : sum_by_rows<T>)(part, x + column, sums);
      for (Index i = 0; i < part.rows; ++i) {
        if (subtrees == 1) {
          finish(row + i, sums[i]);
        } else {
          partial.as<T>()[(row + i) * subtrees + subtree] = sums[i];
        }
      }
    }
  });
  if (subtrees == 1) return;
  run_team(threads, [&](Member member) {
    const Share mine = member.share(a.rows);
    for (Index row = mine.begin; row < mine.end; ++row) {
      finish(row, combine_pairwise(Sum<T>{}, partial.as<T>() + row * subtrees, subtrees));
    }
  });
}

}  // namespace

void gemv(Backend& backend, const ProductJob<float>& job) { run(backend, job); }
void gemv(Backend& backend, const ProductJob<double>& job) { run(backend, job); }

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

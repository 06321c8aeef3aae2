// Each element of the result is the `dot` of a row of A with x, in the reduction tree's order.
// A task is a band of rows over a subtree of columns. Columns are cut only when there are too few
// bands for the threads.

#include <algorithm>
#include <bit>

#include "../crossover.hpp"
#include "../gemm/product.hpp"
#include "../residency.hpp"
#include "gemv_sums.hpp"
#include "kernels.hpp"
#include "yoke/backends/scratch.hpp"
#include "yoke/core/allocation.hpp"
#include "yoke/cpu/team.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

template <class T>
bool goes_by_columns(const Matrix<const T>& a) {
  return a.row_stride == 1 && a.rows > 1;
}

/// The elements in which a block of the matrix is summed.
template <class T>
Index sums_size(const Matrix<const T>& a, Index rows, Index columns) {
  return goes_by_columns(a) ? column_stack_size<T>(rows, columns) : rows;
}

/// Applies alpha, which is not 0, and beta.
template <class T>
HWY_INLINE void finish(const T* sums, Index count, Epilogue<T> epilogue, T* y, Index stride) {
  if (stride != 1) {
    for (Index i = 0; i < count; ++i) {
      y[i * stride] = epilogue(DotOf<T>::finish(sums[i]), y + i * stride);
    }
    return;
  }
  const auto finish_vector = [&](Index i, auto lanes) YOKE_INLINED {
    const Vector<T> sum = hn::Add(lanes.load(sums + i), splat(T{0}));  // As DotOf::finish does.
    const Vector<T> alpha = splat(epilogue.alpha);
    lanes.store(epilogue.beta == 0
                    ? hn::Mul(alpha, sum)
                    : fused(alpha, sum, hn::Mul(splat(epilogue.beta), lanes.load(y + i))),
                y + i);
  };
  Index i = 0;
  for (; i + width<T> <= count; i += width<T>) finish_vector(i, AllLanes<Tag<T>>{});
  if (i < count) finish_vector(i, FirstLanes<Tag<T>>(count - i));
}

/// All that the workers read.
template <class T>
struct alignas(cache_line_bytes) Tasks {
  Matrix<const T> a;
  const T* x;
  Matrix<T> y;
  Epilogue<T> epilogue;
  Residency residency;
  Index band_rows;
  Index length;  ///< Of a subtree.
  T* partial;    ///< Each row's sum over each subtree, if there are several.

  void operator()(Member member) const {
    const Index bands = ceil_div(a.rows, band_rows);
    const Index subtrees = ceil_div(a.columns, length);
    const Share mine = member.share(bands * subtrees);
    NearScratch<T> memory(sums_size(a, band_rows, length));
    T* const sums = memory.data();
    for (Index task = mine.begin; task < mine.end; ++task) {
      const Index row = task % bands * band_rows;
      const Index subtree = task / bands;
      const Index column = subtree * length;
      const auto part = a.block(row, column, smaller(band_rows, a.rows - row),
                                smaller(length, a.columns - column));
      goes_by_columns(a) ? sum_by_columns(part, x + column, sums)
                         : sum_by_rows(part, x + column, sums, residency);
      if (subtrees == 1) {
        finish(sums, part.rows, epilogue, y.at(row, 0), y.row_stride);
      } else {
        std::copy_n(sums, part.rows, partial + subtree * a.rows + row);
      }
    }
  }
};

template <class T>
void combine_subtrees(Backend& backend, const Tasks<T>& tasks, Index subtrees) {
  constexpr Index miss_cost = 8;  // The sums are in other cores' caches.
  const Index rows = tasks.a.rows;
  run_team(threads_for(backend, miss_cost * rows * subtrees * Index{sizeof(T)}),
           [&](Member member) {
             const Share mine = member.share(rows, cache_line_bytes);
             add_pairwise(tasks.partial, subtrees, rows, mine);
             if (mine.size() == 0) return;
             finish(tasks.partial + mine.begin, mine.size(), tasks.epilogue,
                    tasks.y.at(mine.begin, 0), tasks.y.row_stride);
           });
}

template <class T>
HWY_NOINLINE void run(Backend& backend, const ProductJob<T>& job) {
  const DefaultFloatMode mode;
  if (job.alpha.get() == 0) return scale_output(backend, job);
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

  const Index bytes = a.rows * a.columns * Index{sizeof(T)};
  const PassThreads chosen(backend, PassKind::gemv,
                           variant_of<T>(goes_by_columns(a) ? 1 : 0, a.columns > tree_lanes),
                           bytes);
  const int threads = chosen.count();
  const Index leaves = ceil_div(a.columns, leaf_size);
  // By columns, a narrow band wastes most of each page, so long rows are cut first.
  const bool by_columns = goes_by_columns(a);
  const Index grain = by_columns ? cache_line_bytes / sizeof(T) : 1;
  const Index wanted_bands = by_columns ? ceil_div(threads, leaves) : threads;
  const Index bands = round_up(ceil_div(a.rows, most_band_rows<T>), wanted_bands);
  const Index band_rows = round_up(ceil_div(a.rows, bands), grain);
  const Index found_bands = ceil_div(a.rows, band_rows);
  // Several tasks per thread even out a count that the threads do not divide.
  const bool divides = found_bands * leaves % threads == 0 &&
                       std::has_single_bit(static_cast<std::uint64_t>(leaves));
  const Index wanted_tasks = Index{threads} * (divides ? 1 : 4);
  const Index wanted_subtrees =
      found_bands % threads == 0 ? 1 : ceil_div(wanted_tasks, found_bands);
  const Index length = leaf_size * power_of_two_above(ceil_div(leaves, wanted_subtrees));
  const Index subtrees = ceil_div(a.columns, length);

  const Allocation partial = workspace(subtrees == 1 ? 0 : a.rows * subtrees);
  const Tasks<T> tasks{
      a,         x,      job.c,          Epilogue<T>(job), residency_of(bytes, threads),
      band_rows, length, partial.as<T>()};
  run_team(threads, tasks);
  if (subtrees > 1) combine_subtrees(backend, tasks, subtrees);
}

}  // namespace

template <class T>
void execute(Backend& backend, const GemvJob<T>& job) {
  constexpr Index most_rows = 256;
  KeptFloatState state;
  const Matrix<const T>& a = job.a;
  const Epilogue<T> epilogue(job);
  if (!state.has_default_mode() || epilogue.alpha == 0 || a.rows > most_rows ||
      a.columns > leaf_size || job.b.row_stride != 1 ||
      !is_short(a.rows * a.columns * Index{sizeof(T)})) [[unlikely]] {
    return run<T>(backend, job);
  }
  NearScratch<T> memory(sums_size(a, a.rows, a.columns));
  T* const sums = memory.data();
  goes_by_columns(a) ? sum_by_columns(a, job.b.data, sums) : sum_by_rows(a, job.b.data, sums, {});
  finish<T>(sums, a.rows, epilogue, job.c.data, job.c.row_stride);
}

YOKE_DETAIL_INSTANTIATE_KERNELS(GemvJob)

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

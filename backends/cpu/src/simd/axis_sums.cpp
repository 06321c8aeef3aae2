// A task is one leaf of a band of neighbouring lines. If lines have several leaves, their sums wait
// in a workspace, and are then combined pairwise.

#include <algorithm>
#include <array>

#include "../crossover.hpp"
#include "../gemm/product.hpp"
#include "gather.hpp"
#include "gemv_sums.hpp"
#include "kernels.hpp"
#include "yoke/backends/scratch.hpp"
#include "yoke/core/allocation.hpp"
// Last:
#include "leaf_sums.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

/// With these for x, `gemv`'s sums are those of the rows.
template <class T>
constexpr std::array<T, leaf_size> ones = [] {
  std::array<T, leaf_size> values{};
  values.fill(1);
  return values;
}();

/// How a band's leaves are summed.
enum class Method : std::uint8_t {
  singly,       ///< Each line by itself.
  short_rows,   ///< The same, where no lane of the tree has a second term.
  by_columns,   ///< Lines are SIMD lanes.
  interleaved,  ///< The band is, or is gathered into, one run in which its lines take turns.
};

/// to = a + b, for `count` elements. `to` may be a.
template <class T>
HWY_INLINE void add_runs(const T* a, const T* b, T* to, Index count) {
  Index i = 0;
  for (; i + width<T> <= count; i += width<T>) store(hn::Add(load(a + i), load(b + i)), to + i);
  if (i == count) return;
  const FirstLanes<Tag<T>> last(count - i);
  last.store(hn::Add(last.load(a + i), last.load(b + i)), to + i);
}

/// Sums `lines` interleaved leaves of `terms` each. The tree's lanes of them all are one run too,
/// so each of its steps adds whole vectors. Returns where the sums are: in `lanes`, unless there is
/// but one term.
template <class T>
const T* sum_interleaved(const T* x, Index lines, Index terms, T* lanes) {
  const Index row = tree_lanes * lines;
  for (Index at = row; at < terms * lines; at += row) {
    const Index count = smaller(row, terms * lines - at);
    add_runs(at == row ? x : lanes, x + at, lanes, count);
    if (at == row) std::copy(x + count, x + row, lanes + count);
  }
  const T* from = terms > tree_lanes ? lanes : x;
  for (Index used = smaller(terms, Index{tree_lanes}); used > 1; from = lanes) {
    const Index half = power_of_two_above(used) / 2;
    add_runs(from, from + half * lines, lanes, (used - half) * lines);
    if (from != lanes)
      std::copy(from + (used - half) * lines, from + half * lines, lanes + (used - half) * lines);
    used = half;
  }
  return from;
}

template <class T>
struct AxisTasks {
  const AxisSumJob<T>& job;
  Residency residency;
  Method method;
  Index band_lines;
  Index leaves;
  T* partial;  ///< [leaf][line], if there are several leaves.

  Index neighbours() const { return job.nest.extents[job.nest.rank - 1]; }
  Index leaf_terms() const { return smaller(job.length, Index{leaf_size}); }

  void operator()(Member member) const {
    const Index bands = ceil_div(neighbours(), band_lines);
    const Scratch<T> memory(
        method == Method::by_columns ? column_stack_size<T>(band_lines, leaf_size)
        : method == Method::interleaved
            ? band_lines * (leaf_terms() + smaller(leaf_terms(), Index{tree_lanes}))
            : band_lines + leaf_size);
    // Both orders follow memory.
    const bool bands_first = job.lies_across();
    const Share mine = member.share(job.nest.size / neighbours() * bands * leaves);
    Index plane = mine.begin / (bands * leaves);
    Index band = bands_first ? mine.begin % bands : mine.begin / leaves % bands;
    Index leaf = bands_first ? mine.begin / bands % leaves : mine.begin % leaves;
    const auto wraps = [](Index& digit, Index base) {
      return (digit = digit + 1 < base ? digit + 1 : 0) == 0;
    };
    LoopNest<2>::Offsets corner = job.nest.offsets(plane * neighbours());
    for (Index task = mine.begin; task < mine.end; ++task) {
      run(plane, corner, band * band_lines, leaf, memory.data());
      if (bands_first ? wraps(band, bands) && wraps(leaf, leaves)
                      : wraps(leaf, leaves) && wraps(band, bands)) {
        corner = job.nest.offsets(++plane * neighbours());
      }
    }
  }

  void run(Index plane, LoopNest<2>::Offsets corner, Index line, Index leaf, T* memory) const {
    const Matrix<const T> all{job.x + corner.of[1], neighbours(), job.length,
                              job.nest.inner_stride(1), job.stride};
    const Matrix<const T> part =
        all.block(line, leaf * leaf_size, smaller(band_lines, all.rows - line),
                  smaller(job.length - leaf * leaf_size, Index{leaf_size}));
    const T* const sums = sum(part, memory);
    if (leaves > 1)
      return put(sums, part.rows, partial + leaf * job.nest.size + plane * neighbours() + line, 1);
    const Index step = job.nest.inner_stride(0);
    put(sums, part.rows, job.out + corner.of[0] + line * step, step);
  }

  const T* sum(const Matrix<const T>& part, T* memory) const {
    switch (method) {
      case Method::singly:
        for (Index line = 0; line < part.rows; ++line) {
          const T* terms = part.at(line, 0);
          if (job.stride != 1) {
            gather(part.block(line, 0, 1, part.columns), memory + band_lines, 0);
            terms = memory + band_lines;
          }
          memory[line] = sum_leaf<T>({terms, terms, part.columns, !residency.beyond_own_cache},
                                     [](Vector<T> lanes, Vector<T> x, Vector<T>)
                                         YOKE_INLINED { return hn::Add(lanes, x); });
        }
        return memory;
      case Method::short_rows: sum_by_rows(part, ones<T>.data(), memory, residency); return memory;
      case Method::by_columns: sum_by_columns(part, ones<T>.data(), memory); return memory;
      case Method::interleaved: break;
    }
    const Matrix<const T> turns = part.transposed();
    if (!is_one_run(turns)) gather(turns, memory, part.rows);
    return sum_interleaved(is_one_run(turns) ? turns.data : memory, part.rows, part.columns,
                           memory + band_lines * leaf_terms());
  }

  /// The tree's lanes start at +0, so no sum is −0.
  static void put(const T* sums, Index count, T* to, Index step) {
    Index i = 0;
    for (; step == 1 && i + width<T> <= count; i += width<T>)
      store(hn::Add(load(sums + i), splat(T{0})), to + i);
    for (; i < count; ++i) to[i * step] = sums[i] + T{0};
  }
};

template <class T>
Method method_for(const AxisSumJob<T>& job) {
  constexpr Index most_transposed_terms = width<T>;
  constexpr Index most_interleaved_lines = 256 / sizeof(T);
  if (job.lies_across()) {
    const Index lines = job.nest.extents[job.nest.rank - 1];
    return job.nest.inner_stride(1) == 1 && lines > most_interleaved_lines ? Method::by_columns
                                                                           : Method::interleaved;
  }
  if (job.length <= most_transposed_terms) return Method::interleaved;
  return job.stride == 1 && job.length <= tree_lanes ? Method::short_rows : Method::singly;
}

}  // namespace

template <class T>
void execute(Backend& backend, const AxisSumJob<T>& job) {
  const DefaultFloatMode mode;
  const Method method = method_for(job);
  const Index lines = job.nest.size;
  const Index bytes = lines * job.length * Index{sizeof(T)};
  const PassThreads chosen(backend, PassKind::axis_sum,
                           variant_of<T>(static_cast<int>(method), job.length > tree_lanes), bytes);
  const int threads = chosen.count();

  // A band that is read by columns wants long runs. Any other fits the first-level cache.
  constexpr Index line = cache_line_bytes / sizeof(T);
  constexpr Index band_terms = 8192 / sizeof(T);
  const Index leaves = ceil_div(job.length, leaf_size);
  const Index neighbours = job.nest.extents[job.nest.rank - 1];
  const Index fitting = ceil_div(band_terms, job.length);
  Index band_lines = method == Method::by_columns ? most_band_rows<T>
                     : job.lies_across()          ? larger(round_up(fitting, line), 4 * line)
                     : leaves > 1                 ? 1
                                                  : round_up(fitting, line);
  if (method == Method::by_columns) {
    const Index tasks_per_band = lines / neighbours * leaves;
    const Index bands =
        round_up(ceil_div(neighbours, band_lines), ceil_div(threads, tasks_per_band));
    band_lines = round_up(ceil_div(neighbours, bands), line);
  }

  const Allocation workspace =
      leaves == 1 ? Allocation()
                  : Allocation(backend, leaves * lines * sizeof(T), MemorySpace::host, "sum_along");
  T* const partial = workspace.as<T>();
  run_team(threads, AxisTasks<T>{job, residency_of(bytes, threads), method,
                                 smaller(band_lines, neighbours), leaves, partial});
  if (leaves == 1) return;

  constexpr Index miss_cost = 8;  // The sums are in other cores' caches.
  run_team(threads_for(backend, miss_cost * leaves * lines * Index{sizeof(T)}), [&](Member member) {
    const Share mine = member.share(lines, line);
    if (mine.size() == 0) return;
    add_pairwise(partial, leaves, lines, mine);
    const T* sums = partial + mine.begin;
    job.nest.for_each_run(mine.begin, mine.end, [&](LoopNest<2>::Offsets at, Index count) {
      AxisTasks<T>::put(sums, count, job.out + at.of[0], job.nest.inner_stride(0));
      sums += count;
    });
  });
}

YOKE_DETAIL_INSTANTIATE_KERNELS(AxisSumJob)

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

// A thread takes a block of C and works on it alone, so there is no barrier. For each panel of k it
// packs the block's rows of A, then packs B a piece at a time into L2, and runs the micro-kernel
// along each A strip. Raw accumulators wait in the thread's scratch between panels, in the order in
// which they are used, and alpha and beta are applied once after the last.

#include <atomic>

#include "../gemm_plan.hpp"
#include "kernels.hpp"
#include "yoke/backends/workspace.hpp"
#include "yoke/cpu/team.hpp"
// Last:
#include "gemm_tile.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

/// The sizes of one thread's buffers, in elements.
template <class T>
struct ScratchSizes {
  Index a;
  Index b;
  Index sums;

  explicit ScratchSizes(const GemmPlan& plan)
      : a(plan.block_rows * a_pitch<T>),
        b(round_up(plan.panel_depth * plan.panel_columns, cache_line_bytes)),
        // Two tiles more: one for a product of one panel, and one for the prefetch to run into.
        sums(round_up((plan.chain > plan.panel_depth ? plan.block_rows * plan.block_columns : 0) +
                          2 * tile_size<T>,
                      cache_line_bytes)) {}

  Index total() const { return a + b + sums; }
};

/// Runs one tile. On the last panel, `c` is where it goes, and may be smaller than a tile.
template <class T, class Out>
void run_tile(TileWork<T> work, const Matrix<Out>& c, bool last, const Scaling<T>& scaling) {
  const Index vectors = pieces(c.columns, width<T>);
  if constexpr (std::is_same_v<Out, T>) {
    if (last && c.column_stride == 1 && c.rows == tile_rows && c.columns % width<T> == 0) {
      work.c = c.data;
      work.c_pitch = c.row_stride;
    }
  }
  if (vectors == tile_vectors) {
    multiply_tile<tile_vectors>(work, scaling);
  } else if (vectors == 1) {
    multiply_tile<1>(work, scaling);
  } else {
    multiply_tile<2>(work, scaling);
  }
  if (!last || work.c != nullptr) return;
  for (Index row = 0; row < c.rows; ++row) {
    for (Index column = 0; column < c.columns; ++column) {
      *c.at(row, column) = scaling(work.sums[row * tile_columns<T> + column], c.at(row, column));
    }
  }
}

template <class T, class In, class Out>
void multiply_block(const ProductJob<T, In, Out>& block, const GemmPlan& plan, T* scratch) {
  const ScratchSizes<T> sizes(plan);
  T* packed_a = scratch;
  T* packed_b = packed_a + sizes.a;
  const Scaling<T> scaling(block);
  const Matrix<Out>& c = block.c;
  const Index chain = block.a.columns;

  for (Index k = 0; k < chain; k += plan.panel_depth) {
    const Index depth = smaller(plan.panel_depth, chain - k);
    T* sums = packed_b + sizes.b;
    pack_a(block.a.block(0, k, c.rows, depth), packed_a);
    for (Index left = 0; left < c.columns; left += plan.panel_columns) {
      const Index columns = smaller(plan.panel_columns, c.columns - left);
      pack_b(block.b.block(k, left, depth, columns), packed_b);
      for (Index row = 0; row < c.rows; row += tile_rows) {
        for (Index column = 0; column < columns; column += tile_columns<T>) {
          const TileWork<T> work{packed_a + row * a_pitch<T>,
                                 packed_b + column * depth,
                                 depth,
                                 sums,
                                 k == 0,
                                 nullptr,
                                 0};
          run_tile(work,
                   c.block(row, left + column, smaller(Index{tile_rows}, c.rows - row),
                           smaller(Index{tile_columns<T>}, columns - column)),
                   k + depth == chain, scaling);
          if (depth < chain) sums += tile_size<T>;
        }
      }
    }
  }
}

/// Combines the chains' raw sums pairwise, a row at a time, and applies alpha and beta.
template <class T, class In, class Out>
void combine_chains(const ProductJob<T, In, Out>& job, const GemmPlan& plan, T* partial) {
  const Matrix<Out>& c = job.c;
  const Index outputs = c.rows * c.columns;
  run_team(plan.threads, [&](Member member) {
    const Scaling<T> scaling(job);
    const Share mine = member.share(outputs, cache_line_bytes);
    for (Index gap = 1; gap < plan.chains; gap *= 2) {
      for (Index chain = 0; chain + gap < plan.chains; chain += 2 * gap) {
        T* HWY_RESTRICT to = partial + chain * outputs;
        const T* HWY_RESTRICT from = to + gap * outputs;
        for (Index i = mine.begin; i < mine.end; ++i) to[i] += from[i];
      }
    }
    for (Index i = mine.begin; i < mine.end; ++i) {
      Out* element = c.at(i / c.columns, i % c.columns);
      *element = scaling(partial[i], element);
    }
  });
}

/// Needs no workspace, and is slow.
template <class Job>
void run_plainly(const Job& job, int threads) {
  const Index length = chain_length(job.c.rows, job.c.columns, job.a.columns);
  run_team(threads, [&](Member member) {
    const Share mine = member.share(job.c.rows * job.c.columns);
    for (Index i = mine.begin; i < mine.end; ++i) {
      gemm_element(job, length, i / job.c.columns, i % job.c.columns);
    }
  });
}

template <class T, class In, class Out>
void run(Backend& backend, const ProductJob<T, In, Out>& job, int threads) {
  if constexpr (std::is_same_v<In, T>) {
    if (scales_only(backend, job)) return;
  } else {
    const DefaultFloatMode mode;
    if (job.alpha.get() == 0) return run_plainly(job, threads);
  }
  const Index m = job.c.rows;
  const Index n = job.c.columns;
  const Index k = job.a.columns;
  const GemmPlan plan =
      plan_gemm(m, n, k, threads, {tile_rows, tile_columns<T>, most_depth<T>, sizeof(T)});

  // One allocation, made before C is touched.
  const Index per_thread = ScratchSizes<T>(plan).total();
  const Index workers = smaller(Index{plan.threads}, plan.tasks());
  const Index partial_size = plan.chains > 1 ? plan.chains * m * n : 0;
  const Allocation workspace =
      gemm_workspace(backend, (workers * per_thread + partial_size) * Index{sizeof(T)});
  if (workspace.empty()) return run_plainly(job, plan.threads);
  T* partial = workspace.as<T>() + workers * per_thread;

  std::atomic<Index> handed_out{0};
  run_team(workers == 1 ? 1 : plan.threads, [&](Member member) {
    // A thread starts on the task of its rank, where its cache may still hold the operands.
    for (Index task = member.rank; task < plan.tasks(); task = member.team_size + handed_out++) {
      const Index column = task % plan.column_blocks * plan.block_columns;
      const Index row = task / plan.column_blocks % plan.row_blocks * plan.block_rows;
      const Index chain = task / plan.column_blocks / plan.row_blocks;
      const Index rows = smaller(plan.block_rows, m - row);
      const Index columns = smaller(plan.block_columns, n - column);
      const Index first = chain * plan.chain;
      const Index depth = smaller(plan.chain, k - first);

      const auto multiply = [&]<class To>(Scalar<T> alpha, Scalar<T> beta, const Matrix<To>& c) {
        multiply_block(ProductJob<T, In, To>{alpha, beta, job.a.block(row, first, rows, depth),
                                             job.b.block(first, column, depth, columns),
                                             c.block(row, column, rows, columns)},
                       plan, workspace.as<T>() + member.rank * per_thread);
      };
      if (plan.chains > 1) {
        multiply({1}, {0}, Matrix<T>{partial + chain * m * n, m, n, n, 1});
      } else {
        multiply(job.alpha, job.beta, job.c);
      }
    }
  });
  if (plan.chains > 1) combine_chains(job, plan, partial);
}

/// Threads take whole members where there are enough of them, and else share each.
template <class T>
void run_batch(Backend& backend, const ProductJob<T>& job) {
  constexpr Index least_members_per_thread = 4;
  const Index count = job.batch.count;
  const bool small = larger(larger(job.c.rows, job.c.columns), job.a.columns) <= most_small_side;
  if (!small && count < least_members_per_thread * backend.threads()) {
    for (Index i = 0; i < count; ++i) run(backend, job.members(i), backend.threads());
    return;
  }
  const Index elements = (job.c.rows + job.c.columns) * job.a.columns + job.c.rows * job.c.columns;
  run_team(threads_for(backend, count * elements * Index{sizeof(T)}), [&](Member member) {
    const Share mine = member.share(count);
    if (small) return small_gemms(job, mine.begin, mine.end);
    for (Index i = mine.begin; i < mine.end; ++i) run(backend, job.members(i), 1);
  });
}

}  // namespace

void gemm(Backend& backend, const ProductJob<float>& job) { run_batch(backend, job); }
void gemm(Backend& backend, const ProductJob<double>& job) { run_batch(backend, job); }

void half_gemm(Backend& backend, const HalfProduct& product) {
  std::visit([&](const auto& job) { run(backend, job, backend.threads()); }, product);
}

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

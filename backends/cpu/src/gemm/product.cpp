// GEMM on any instruction set. plan.hpp cuts it into tasks, and schedule.hpp hands them out. Raw
// sums wait between levels in the workspace, or in C itself on one thread if beta is 0. Alpha and
// beta are applied once, after the last level.

#include "product.hpp"

#include <array>
#include <utility>

#include "../hardware.hpp"
#include "../residency.hpp"
#include "schedule.hpp"
#include "yoke/backends/workspace.hpp"
#include "yoke/core/float_mode.hpp"

namespace yoke::detail::cpu {
namespace {

template <class T>
bool has_dense_rows(const Matrix<T>& matrix) {
  return matrix.column_stride == 1 || matrix.columns == 1;
}

template <class T, class In, class Out>
GemmShape shape_of(const ProductJob<T, In, Out>& job) {
  constexpr bool native = std::is_same_v<In, T>;
  return {.m = job.c.rows,
          .n = job.c.columns,
          .k = job.a.columns,
          .a_step = native ? job.a.column_stride : 0,
          .b_step = native && has_dense_rows(job.b) ? job.b.row_stride : 0,
          .native_c = std::is_same_v<Out, T> && has_dense_rows(job.c),
          .reads_c = job.beta.get() != 0};
}

template <class In, class T>
void pack(const Matrix<const In>& from, typename TileKernels<T>::Pack quickly, Index width, T* to,
          Index depth) {
  if constexpr (std::is_same_v<In, T>) {
    quickly(from, to, width * depth);
  } else {
    pack_plainly(from, width, to, width * depth);
  }
}

template <class T>
struct Workspace {
  T* a_slots;
  T* b_panels;
  T* sums;
  T* schedule;

  Workspace(const GemmPlan& plan, T* memory)
      : a_slots(memory),
        b_panels(a_slots + plan.a_slots * plan.a_slot_size),
        sums(b_panels + plan.threads * plan.b_size),
        schedule(sums + plan.sums_size) {}
};

/// One section of C, with its rows of A and columns of B. Workers find all they read in it.
template <class T, class In, class Out>
class Section {
 public:
  Section(const ProductJob<T, In, Out>& job, const GemmPlan& plan, const TileKernels<T>& kernels,
          const Workspace<T>& workspace)
      : job_(job),
        epilogue_(job),
        plan_(plan),
        kernels_(kernels),
        workspace_(workspace),
        schedule_(plan, workspace.schedule) {}

  void operator()(Member member) const {
    PackedB held{workspace_.b_panels + member.rank * plan_.b_size, {-1, -1, -1}};
    std::array<Index, 3> own_a{-1, -1, -1};  // The chain, level and band in the thread's own slot.
    schedule_.work(
        member,
        [&](const GemmTask& task, int chunk) { pack_a(task, chunk, GemmSchedule::a_chunks); },
        [&](const GemmTask& task) {
          const std::array wanted{task.chain, task.level, task.band};
          if (!plan_.shares_a && std::exchange(own_a, wanted) != wanted) pack_a(task, 0, 1);
          multiply(task, held);
        });
  }

 private:
  /// A thread's own buffer, and the chain, level and panel of what it holds.
  struct PackedB {
    T* data;
    std::array<Index, 3> chunk;
  };

  Share depths(const GemmTask& task) const {
    const Index first = task.chain * plan_.chain;
    const Share level = plan_.levels.part(task.level, smaller(plan_.chain, job_.a.columns - first));
    return {first + level.begin, first + level.end};
  }

  T* slot(const GemmTask& task) const { return workspace_.a_slots + task.slot * plan_.a_slot_size; }

  void pack_a(const GemmTask& task, int chunk, int chunks) const {
    const Share band = plan_.bands.part(task.band, job_.c.rows);
    const Share level = depths(task);
    const Share mine = even_share(chunk, chunks, level.size(), 16);
    if (band.size() == 0 || mine.size() == 0) return;
    const Index width = kernels_.tile.rows;
    pack(job_.a.block(band.begin, level.begin + mine.begin, band.size(), mine.size()).transposed(),
         kernels_.pack_a, width, slot(task) + mine.begin * width, level.size());
  }

  Strips<T> strips_of_a(const GemmTask& task, Index band_top, Index top, Share level) const {
    const Index width = kernels_.tile.rows;
    if constexpr (std::is_same_v<In, T>) {
      if (plan_.a_slots == 0) {
        return Strips<T>::of_columns(job_.a.block(top, level.begin, 0, 0).transposed(), width);
      }
    }
    return Strips<T>::packed(slot(task) + (top - band_top) * level.size(), width, level.size());
  }

  /// Where the raw sums of a block wait.
  Rows<T> sums_of(const GemmTask& task, Index top, Share columns) const {
    const Matrix<Out>& c = job_.c;
    if (plan_.chains > 1) {
      return {workspace_.sums + (task.chain * c.rows + top) * c.columns + columns.begin, c.columns};
    }
    if constexpr (std::is_same_v<Out, T>) {
      if (plan_.sums_size == 0) return {c.at(top, columns.begin), c.row_stride};
    }
    const Index pitch = round_up(columns.size(), kernels_.tile.columns);
    return {workspace_.sums + columns.begin * c.rows + top * pitch, pitch};
  }

  Strips<T> strips_of_b(const GemmTask& task, const Matrix<const In>& b, PackedB& held) const {
    const Index width = kernels_.tile.columns;
    if constexpr (std::is_same_v<In, T>) {
      if (!plan_.packs_b) return {b.data, width, 1, b.row_stride};
    }
    const std::array wanted{task.chain, task.level, task.panel};
    if (std::exchange(held.chunk, wanted) != wanted) {
      pack(b, kernels_.pack_b, width, held.data, b.rows);
    }
    return Strips<T>::packed(held.data, width, b.rows);
  }

  void multiply(const GemmTask& task, PackedB& held) const {
    const TileShape& tile = kernels_.tile;
    const Share band = plan_.bands.part(task.band, job_.c.rows);
    const Share part = even_share(task.part, task.parts, band.size(), tile.rows);
    const Share columns = plan_.panels.part(task.panel, job_.c.columns);
    const Share level = depths(task);
    if (part.size() == 0 || columns.size() == 0) return;
    const Index top = band.begin + part.begin;
    const Matrix<Out> c = job_.c.block(top, columns.begin, part.size(), columns.size());
    const Matrix<const In> b =
        job_.b.block(level.begin, columns.begin, level.size(), columns.size());

    const Rows<T> sums = sums_of(task, top, columns);
    Panel<T> panel{c.rows,
                   c.columns,
                   0,
                   strips_of_a(task, band.begin, top, level),
                   strips_of_b(task, b, held),
                   {task.level > 0 ? sums.data : nullptr, sums.pitch},
                   sums,
                   1,
                   0};
    const auto run = plan_.distant ? kernels_.multiply_distant : kernels_.multiply_nearby;
    Index left = level.size();
    for (panel.depth = plan_.slice; left > plan_.slice; left -= plan_.slice) {
      run(panel);
      panel.a.data += plan_.slice * panel.a.step;
      panel.b.data += plan_.slice * panel.b.step;
      panel.start.data = sums.data;
    }
    panel.depth = left;
    bool unfinished = task.level + 1 == plan_.levels.parts && plan_.chains == 1;
    if constexpr (std::is_same_v<Out, T>) {
      if (unfinished && has_dense_rows(c)) {
        panel.end = {c.data, c.row_stride};
        panel.alpha = epilogue_.alpha;
        panel.beta = epilogue_.beta;
        unfinished = false;
      }
    }
    run(panel);
    for (Index row = 0; unfinished && row < c.rows; ++row) {
      for (Index i = 0; i < c.columns; ++i) {
        *c.at(row, i) = epilogue_(sums.data[row * sums.pitch + i], c.at(row, i));
      }
    }
  }

  ProductJob<T, In, Out> job_;
  Epilogue<T> epilogue_;
  GemmPlan plan_;
  TileKernels<T> kernels_;
  Workspace<T> workspace_;
  mutable GemmSchedule schedule_;
};

/// Combines the chains' raw sums pairwise, and applies alpha and beta.
template <class T, class In, class Out>
void combine_chains(const ProductJob<T, In, Out>& job, const GemmPlan& plan, T* sums) {
  constexpr Index line = 64 / sizeof(T);
  const Matrix<Out>& c = job.c;
  const Index outputs = c.rows * c.columns;
  run_team(plan.threads, [&](Member member) {
    const Epilogue<T> epilogue(job);
    const Share mine = member.share(outputs, line);
    add_pairwise(sums, plan.chains, outputs, mine);
    for (Index i = mine.begin; i < mine.end; ++i) {
      Out* element = c.at(i / c.columns, i % c.columns);
      *element = epilogue(sums[i], element);
    }
  });
}

/// Needs no workspace, and is slow.
template <class Job>
void multiply_plainly(const Job& job, int threads) {
  const Index length = chain_length(job.c.rows, job.c.columns, job.a.columns);
  run_team(threads, [&](Member member) {
    const Share mine = member.share(job.c.rows * job.c.columns);
    for (Index i = mine.begin; i < mine.end; ++i) {
      gemm_element(job, length, i / job.c.columns, i % job.c.columns);
    }
  });
}

template <class T, class In, class Out>
void multiply_one(Backend& backend, const ProductJob<T, In, Out>& job,
                  const TileKernels<T>& kernels, int threads) {
  if (job.alpha.get() == 0) {
    if constexpr (std::is_same_v<In, T>) {
      return scale_output(backend, job);
    } else {
      return multiply_plainly(job, threads);
    }
  }
  const GemmPlan plan = plan_gemm(shape_of(job), threads, kernels.tile, assumed_caches());
  // One allocation, made before C is touched. It is never of 0 bytes, which would look like none.
  const Allocation memory = gemm_workspace(
      backend, (plan.workspace_size() + 1) * Index{sizeof(T)} + GemmSchedule::bytes_needed(plan));
  if (memory.empty()) return multiply_plainly(job, plan.threads);
  const Workspace<T> workspace(plan, memory.as<T>());

  for (Index down = 0; down < plan.section_rows.parts; ++down) {
    for (Index across = 0; across < plan.section_columns.parts; ++across) {
      const Share rows = plan.section_rows.part(down, job.c.rows);
      const Share columns = plan.section_columns.part(across, job.c.columns);
      ProductJob<T, In, Out> part = job;
      part.a = job.a.block(rows.begin, 0, rows.size(), job.a.columns);
      part.b = job.b.block(0, columns.begin, job.b.rows, columns.size());
      part.c = job.c.block(rows.begin, columns.begin, rows.size(), columns.size());
      constexpr Index products_per_nanosecond = 160 / sizeof(T);  // One core's.
      run_coupled_team(plan.threads,
                       part.c.rows * part.c.columns * job.a.columns / products_per_nanosecond,
                       Section(part, plan, kernels, workspace));
    }
  }
  if (plan.chains > 1) combine_chains(job, plan, workspace.sums);
}

/// Threads take whole members where there are enough of them, and else share each.
template <class T>
void multiply_batch(Backend& backend, const ProductJob<T>& job, const TileKernels<T>& kernels) {
  constexpr Index least_members_per_thread = 4;
  const Index count = job.batch.count;
  const Index m = job.c.rows;
  const Index n = job.c.columns;
  const Index k = job.a.columns;
  const int threads = backend.threads();
  const bool small =
      larger(larger(m, n), k) <= most_small_side && has_dense_rows(job.c) && job.alpha.get() != 0;
  const bool alone = small && better_alone(static_cast<double>(m * n * k), kernels.tile, threads);
  if (alone && count == 1) return kernels.multiply_small(job, {});

  if (!alone && count < least_members_per_thread * threads) {
    for (Index i = 0; i < count; ++i) multiply_one(backend, job.members(i), kernels, threads);
    return;
  }
  const Index bytes = count * ((m + n) * k + m * n) * Index{sizeof(T)};
  constexpr Index line_members = 16;  // So many dense members of any size fill whole cache lines.
  const Residency residency = residency_of(bytes, threads);
  run_team(
      threads_for(backend, 2 * bytes), [&backend, &kernels, job, small, residency](Member member) {
        const Share mine =
            member.share(job.batch.count, residency.beyond_all_caches && small ? line_members : 1);
        if (mine.size() == 0) return;
        if (small) return kernels.multiply_small(job.members(mine.begin, mine.size()), residency);
        for (Index i = mine.begin; i < mine.end; ++i)
          multiply_one(backend, job.members(i), kernels, 1);
      });
}

}  // namespace

template <class T, class In, class Out>
void multiply(Backend& backend, const ProductJob<T, In, Out>& job, const TileKernels<T>& kernels) {
  const DefaultFloatMode mode;  // The caller's mode may take a subnormal alpha for 0.
  if constexpr (Half<In>) {
    multiply_one(backend, job, kernels, backend.threads());  // These come in no batches.
  } else {
    multiply_batch(backend, job, kernels);
  }
}

#define YOKE_MULTIPLY(...) \
  template void multiply(Backend&, const __VA_ARGS__&, const TileKernels<__VA_ARGS__::Sum>&);
YOKE_DETAIL_FOR_EACH_PRODUCT(YOKE_MULTIPLY)

}  // namespace yoke::detail::cpu

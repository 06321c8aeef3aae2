#pragma once

// GEMM on the tensor cores of any GPU from compute capability 8.0: CUTLASS's multistage pipeline.
//
// A block takes one work tile. Shared memory holds a ring of slabs: one is multiplied while copies
// into all the others are in flight. A slab is multiplied in steps of one instruction's k. Each
// step reads the next one's fragments and starts a share of the copies, and only the last has a
// barrier.
//
// A `Kernel` gives a MultistageShape, and the `Core` that multiplies a pair of SwizzledSlabs.

#include <algorithm>
#include <array>

#include "gemm/patch_writer.cuh"
#include "gemm/swizzled_slab.cuh"
#include "mma/ptx.cuh"
#include "mma/slab_copier.cuh"

namespace yoke::detail::cuda {

/// Registers allow `ResidentBlocks` on a multiprocessor. A stage holds each of the `Planes` of A's
/// slab and of B's.
template <class In, int Rows, int Columns, int Depth, int Stages, int ResidentBlocks,
          int Planes = 1>
struct MultistageShape {
  using Input = In;
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int depth = Depth;
  static constexpr int stages = Stages;
  static constexpr int resident_blocks = ResidentBlocks;
  static constexpr int planes = Planes;
  static constexpr int plane_bytes = (Rows + Columns) * Depth * sizeof(In);
  static constexpr int stage_bytes = Planes * plane_bytes;
  static constexpr int shared_bytes = Stages * stage_bytes;

  template <bool AlongK>
  using ASlab = SwizzledSlab<In, Rows, Depth, AlongK>;
  template <bool AlongK>
  using BSlab = SwizzledSlab<In, Columns, Depth, AlongK>;
};

template <class Kernel, class Job>
struct Multistage {
  using In = typename Kernel::Input;
  template <bool AAlongK, bool BAlongK>
  using Core = typename Kernel::template Core<typename Kernel::template ASlab<AAlongK>,
                                              typename Kernel::template BSlab<BAlongK>>;
  using AnyCore = Core<true, true>;  // All layouts hold and write their sums alike.
  using Sums = typename AnyCore::Sums;
  static constexpr int threads = AnyCore::threads;

  Panel<In> a;
  Panel<In> b;
  ChainedProduct<Job> product;
  TileOrder order;
  SplitScales split;
  bool packed;  ///< Whether all lines of both panels are dense, and aligned to packets.

  __device__ Panel<In> part_of(Panel<In> panel, const WorkTile& work_tile, Index row,
                               Index most_rows) const {
    panel.matrix = panel.matrix.block(row, work_tile.chain * product.chain_length,
                                      smaller(panel.matrix.rows - row, most_rows), 0);
    panel.matrix.data += work_tile.member * panel.next;
    return panel;
  }

  template <bool AAlongK, bool BAlongK>
  __device__ void multiply(Sums& sums, const WorkTile& work_tile) const {
    using ASlab = typename Kernel::template ASlab<AAlongK>;
    using BSlab = typename Kernel::template BSlab<BAlongK>;
    using Cores = Core<AAlongK, BAlongK>;
    using AnyFiller = StageFiller<Kernel, ASlab, BSlab, threads, false>;
    using WholeFiller = StageFiller<Kernel, ASlab, BSlab, threads, true>;
    constexpr int steps = Kernel::depth / Cores::step_depth;
    constexpr int ahead = Kernel::stages - 1;
    static_assert(steps % 2 == 0 && ahead >= 2);

    const Index depth = chain_depth(product, work_tile.chain);
    const auto filler_from = [&]<class Filler>(std::type_identity<Filler>, Index slab) {
      const WorkTile mine = order.at(opaque(blockIdx.x));  // Keeping it would cost registers.
      return Filler(part_of(a, mine, mine.row, Kernel::rows),
                    part_of(b, mine, mine.column, Kernel::columns), slab * Kernel::depth,
                    chain_depth(product, mine.chain));
    };
    const SharedAddress ring = shared_address(dynamic_shared());
    AnyFiller first_filler = filler_from(std::type_identity<AnyFiller>(), 0);
#pragma unroll 1
    for (int slab = 0; slab < ahead; ++slab) {
      first_filler.template fill<1>(ring + slab * Kernel::stage_bytes, 0);
    }

    unsigned stage = 0;
    unsigned free_stage = ahead * Kernel::stage_bytes;
    // The barrier also frees the stage that was read last, for the next copies.
    const auto await_stage = [] {
      await_copy_groups<ahead - 1>();
      __syncthreads();
    };
    const auto multiply_slabs = [&](auto filler, unsigned count) {
      const Cores core(static_cast<int>(opaque(threadIdx.x)));
      typename Cores::Fragments fragments[2];
      const auto read = [&](int step) {
        const std::byte* slabs = dynamic_shared() + stage;
        core.read(fragments[step % 2], slabs, slabs + ASlab::bytes, step * Cores::step_depth);
      };
      await_stage();
      read(0);
#pragma unroll 1
      for (; count > 0; --count) {
#pragma unroll
        for (int step = 0; step < steps; ++step) {
          if (step + 1 < steps) {
            read(step + 1);
            filler.template fill<steps - 1>(ring + free_stage, step);
          } else {
            await_stage();
            free_stage = stage;
            stage = stage == ahead * Kernel::stage_bytes ? 0 : stage + Kernel::stage_bytes;
            read(0);
          }
          Cores::multiply(sums, fragments[step % 2]);
        }
      }
    };
    const bool inside = packed && work_tile.row + Kernel::rows <= product.job.c.rows &&
                        work_tile.column + Kernel::columns <= product.job.c.columns;
    const auto slabs = static_cast<unsigned>(ceil_div(depth, Kernel::depth));
    const auto quick =
        static_cast<unsigned>(inside ? larger(depth / Kernel::depth - ahead, Index{0}) : 0);
    multiply_slabs(filler_from(std::type_identity<WholeFiller>(), ahead), quick);
    multiply_slabs(filler_from(std::type_identity<AnyFiller>(), Index{ahead} + quick),
                   slabs - quick);
  }

  __device__ void run() const {
    if (Kernel::planes > 1 && *split.servable == 0) return;
    const WorkTile work_tile = order.at(blockIdx.x);
    Sums sums = {};
    if (a.along_k) {
      b.along_k ? multiply<true, true>(sums, work_tile) : multiply<true, false>(sums, work_tile);
    } else {
      b.along_k ? multiply<false, true>(sums, work_tile) : multiply<false, false>(sums, work_tile);
    }
    await_copies();
    const WorkTile again = order.at(opaque(blockIdx.x));  // Keeping it would cost registers.
    const AnyCore core(static_cast<int>(threadIdx.x));
    const TileWriter<Job> writer(product, again);
    __syncthreads();  // The sums leave through the ring's memory.
    if constexpr (Half<In>) {
      core.write(writer, sums, again, Kernel::planes > 1 ? &split : nullptr);
    } else {
      write_patch(core, writer, sums,
                  reinterpret_cast<In*>(dynamic_shared()) + warp_id() * staged_elements<AnyCore>);
    }
  }
};

template <class Kernel, class Job>
__global__ void __launch_bounds__((Multistage<Kernel, Job>::threads), Kernel::resident_blocks)
    multistage_kernel(const __grid_constant__ Multistage<Kernel, Job> multistage) {
  if constexpr (has_mma) multistage.run();
}

template <class In>
bool is_packed(const Panel<In>& panel) {
  const Matrix<const In> lines = panel.along_k ? panel.matrix : panel.matrix.transposed();
  return packs(lines.data, lines.column_stride, lines.row_stride | panel.next);
}

template <class Kernel, class Job, class In = typename Kernel::Input>
void launch_multistage(Queue& queue, const ChainedProduct<Job>& product, const Panel<In>& a,
                       const Panel<In>& b, const SplitScales& split = {}) {
  const TileOrder order(product, Kernel::rows, Kernel::columns);
  LaunchShape shape = linear_shape(order.count(), Multistage<Kernel, Job>::threads);
  shape.shared_bytes = Kernel::shared_bytes;
  launch(queue, multistage_kernel<Kernel, Job>, shape,
         {a, b, product, order, split, is_packed(a) && is_packed(b)});
}

/// Launches the one of `Kernels` that suits the product and the GPU best.
template <class... Kernels, class Job, class In>
void launch_fastest(Queue& queue, const Speed (&speeds)[sizeof...(Kernels)],
                    const ChainedProduct<Job>& product, const Panel<In>& a, const Panel<In>& b) {
  constexpr std::array launches{launch_multistage<Kernels, Job, In>...};
  const Workload work = workload_of(product);
  const Speed* speed = speeds;
  const std::array times{
      whole_microseconds({Kernels::rows, Kernels::columns, Kernels::depth, Kernels::resident_blocks,
                          Kernels::shared_bytes, *speed++},
                         work, queue.gemm_equipment().limits)...};
  launches[std::ranges::min_element(times) - times.begin()](queue, product, a, b, {});
}

}  // namespace yoke::detail::cuda

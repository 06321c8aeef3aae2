#pragma once

// The exact GEMM on Hopper, for floats and doubles: a persistent, warp-specialised kernel.
//
// Blocks stay resident and follow a StreamKSchedule. A warpgroup of producers copies slabs of A and
// B into a Ring, and runs ahead from one work tile into the next. The consumer warps never meet:
// each reads the fragments of its next step while it multiplies those of this one.
//
// A `Kernel` gives the shape, the `Sources` and `Producer` that fill a stage, and the `Core` that
// multiplies it. The consumers' loop is unrolled over a chunk of k.

#include "gemm/patch_writer.cuh"
#include "hopper/ring.cuh"
#include "hopper/schedule.cuh"

namespace yoke::detail::cuda {

template <class Kernel>
struct Pipeline {
  using T = typename Kernel::Element;
  using Core = typename Kernel::Core;
  static constexpr int consumer_warps = Core::threads / warp_size;
  static constexpr int threads = warpgroup_size + Core::threads;
  using Stages =
      Ring<Kernel::stages, Kernel::stage_bytes, consumer_warps * staged_elements<Core> * sizeof(T)>;

  typename Kernel::Sources sources;
  RealProduct<T> product;
  TileOrder order;
  StreamKSchedule<T> schedule;

  /// The values of k in a share.
  __device__ Index depth_of(const TileShare& share, unsigned chain) const {
    return smaller(chain_depth(product, chain), Index{share.end} * Kernel::depth) -
           Index{share.first} * Kernel::depth;
  }

  __device__ void produce() const {
    Stages ring;
    TileShare share{};
    for (StreamKShares shares(schedule); shares.next(schedule, share);) {
      const WorkTile work_tile = order.at(share.work_tile);
      typename Kernel::Producer producer(
          product.job, work_tile,
          work_tile.chain * product.chain_length + Index{share.first} * Kernel::depth);
#pragma unroll 1
      for (Index left = depth_of(share, work_tile.chain); left > 0; left -= Kernel::depth) {
        ring.await_emptied();
        producer.fill(sources, product.job, ring.address(), ring.filled(),
                      static_cast<int>(smaller(left, Index{Kernel::depth})));
        arrive_after_copies(ring.filled());
        ring.advance();
      }
    }
    await_copies();
  }

  __device__ static void multiply(const Core& core, typename Core::Sums& sums, Stages& ring,
                                  Index depth) {
    constexpr int chunks_per_slab = Kernel::depth / Kernel::chunk;
    if (depth <= 0) return;
    auto chunks_left = static_cast<unsigned>((depth + Kernel::chunk - 1) / Kernel::chunk);
    int chunk = 0;
    ring.await_filled();
    const std::byte* stage = ring.stage();
    typename Kernel::Fragments fragments[2];
    Kernel::read(core, fragments[0], stage, 0, 0);

    // An arrival can overtake a read of shared memory. So a stage is given back only in the next
    // turn of the loop, when the multiplications have waited for all its reads.
    SharedAddress emptied = 0;
    bool ends_slab = false;
#pragma unroll 1
    do {
      if (ends_slab) arrive(emptied);
#pragma unroll
      for (int step = 1; step < Kernel::steps; ++step) {
        Kernel::read(core, fragments[step % 2], stage, chunk, step);
        Kernel::multiply(sums, fragments[(step - 1) % 2]);
      }
      emptied = ring.emptied();
      --chunks_left;
      ++chunk;
      ends_slab = chunks_left == 0 || chunk == chunks_per_slab;
      if (ends_slab) {
        ring.advance();
        chunk = 0;
        if (chunks_left > 0) {
          ring.await_filled();
          stage = ring.stage();
        }
      }
      Kernel::read(core, fragments[0], stage, chunk, 0);  // Unused after the last chunk.
      Kernel::multiply(sums, fragments[1]);
    } while (chunks_left > 0);
    arrive(emptied);
  }

  __device__ void consume(int thread) const {
    const int warp = thread / warp_size;
    using Sums = typename Core::Sums;
    using Partial = PartialTile<T, std::extent_v<Sums, 0>, std::extent_v<Sums, 1>>;
    Stages ring;
    TileShare share{};
    for (StreamKShares shares(schedule); shares.next(schedule, share);) {
      Sums sums = {};
      if (share.first > 0)
        Partial(schedule, blockIdx.x - 1, opaque(warp), consumer_warps).take(sums);
      multiply(Core(opaque(thread)), sums, ring, depth_of(share, order.at(share.work_tile).chain));
      if (!share.ends_tile) {
        Partial(schedule, blockIdx.x, opaque(warp), consumer_warps).pass(sums);
      } else {
        write_patch(Core(opaque(thread)),
                    TileWriter<ProductJob<T>>(product, order.at(share.work_tile)), sums,
                    reinterpret_cast<T*>(Stages::extra()) + opaque(warp) * staged_elements<Core>);
      }
    }
  }
};

template <class Kernel>
__global__ void __launch_bounds__(Pipeline<Kernel>::threads, Kernel::resident_blocks)
    pipeline_kernel(const __grid_constant__ Pipeline<Kernel> pipeline) {
  using Self = Pipeline<Kernel>;
  // Consumers that need more than an even share of the registers take them from the producers.
  constexpr int even = 65536 / (Kernel::resident_blocks * Self::threads) / 8 * 8;
  constexpr int kept = 40;
  constexpr int grown = even + (even - kept) * warpgroup_size / Self::Core::threads / 8 * 8;
  constexpr bool trades = sizeof(typename Self::Core::Sums) / 4 > even / 2;
  if (threadIdx.x == 0) Self::Stages::make(pipeline.sources.fillers, Self::Core::threads);
  __syncthreads();
  await_earlier_kernel();
  if (is_served(pipeline.product)) return;
  if (threadIdx.x < warpgroup_size) {
    if constexpr (trades) shrink_registers<kept>();
    if (threadIdx.x < pipeline.sources.fillers) pipeline.produce();
  } else {
    if constexpr (trades) grow_registers<grown>();
    pipeline.consume(static_cast<int>(threadIdx.x) - warpgroup_size);
  }
}

}  // namespace yoke::detail::cuda

#pragma once

// PTX instructions that the Hopper kernels use.

#include "gemm/ptx.cuh"
#include "hopper/tensor_map.hpp"

namespace yoke::detail::cuda {

// ---- Barriers in shared memory. A phase ends when all arrivals and all expected bytes are in.

__device__ inline void make_barrier(SharedAddress barrier, int arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
}

/// Shows new barriers to the copy engine and to the cluster.
__device__ inline void publish_barriers() {
  asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

__device__ inline void arrive(SharedAddress barrier) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
}

/// Arrives at the same barrier of another block of the cluster.
__device__ inline void arrive_in_block(SharedAddress barrier, unsigned rank) {
  asm volatile(
      "{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1;"
      "  mbarrier.arrive.shared::cluster.b64 _, [there]; }" ::"r"(barrier),
      "r"(rank)
      : "memory");
}

/// Arrives once this thread's `copy_async`s have landed.
__device__ inline void arrive_after_copies(SharedAddress barrier) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(barrier) : "memory");
}

__device__ inline void expect_bytes(SharedAddress barrier, unsigned bytes) {
  asm volatile("mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(bytes)
               : "memory");
}

/// Waits for the end of the phase of this parity. A new barrier counts as having ended parity 1.
__device__ inline void await_phase(SharedAddress barrier, unsigned parity) {
  asm volatile(
      "{ .reg .pred ended; again: mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1;"
      "  @!ended bra again; }" ::"r"(barrier),
      "r"(parity)
      : "memory");
}

__device__ inline void synchronize_cluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// ---- Copies by the tensor memory accelerator. It reads 0 outside a map, and writes nothing there.

struct BoxCorner {
  int element;
  int line;
  int matrix;
};

__device__ inline void load_box(SharedAddress to, const TensorMap& map, BoxCorner at,
                                SharedAddress barrier) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(to),
      "l"(&map), "r"(at.element), "r"(at.line), "r"(at.matrix), "r"(barrier)
      : "memory");
}

/// The same, to the same addresses in the first `blocks` blocks of the cluster.
__device__ inline void load_box_for_cluster(SharedAddress to, const TensorMap& map, BoxCorner at,
                                            SharedAddress barrier, int blocks) {
  const auto mask = static_cast<unsigned short>((1 << blocks) - 1);
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
      " [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(to),
      "l"(&map), "r"(at.element), "r"(at.line), "r"(at.matrix), "r"(barrier), "h"(mask)
      : "memory");
}

__device__ inline void store_box(SharedAddress from, const TensorMap& map, BoxCorner at) {
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%1, {%2, %3, %4}], [%0];"
      "cp.async.bulk.commit_group;" ::"r"(from),
      "l"(&map), "r"(at.element), "r"(at.line), "r"(at.matrix)
      : "memory");
}

/// Waits until at most `Boxes` of this thread's stores still read shared memory.
template <int Boxes>
__device__ void await_box_reads() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Boxes) : "memory");
}

/// Orders this thread's use of shared memory before the accelerator's.
__device__ inline void publish_shared() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// ---- Registers. All of a warpgroup, which is four warps, trades them together.

inline constexpr int warpgroup_size = 128;

template <int Count>
__device__ void shrink_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Count));
}

template <int Count>
__device__ void grow_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Count));
}

/// An Instruction of DoubleCores, at twice the rate of `m8n8k4`.
struct MmaM16N8K4 {
  __device__ static void multiply_add(double (&sums)[4], const double (&a)[2], double b) {
    asm volatile(
        "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
        : "d"(a[0]), "d"(a[1]), "d"(b));
  }
};

}  // namespace yoke::detail::cuda

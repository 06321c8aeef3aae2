#pragma once

// PTX instructions that the Hopper kernels use.

#include <cuda_runtime.h>

#include "hopper/tensor_map.hpp"

namespace yoke::detail::cuda {

/// An address in the block's shared memory.
using SharedAddress = unsigned;

__device__ inline SharedAddress shared_address(const void* pointer) {
  return static_cast<SharedAddress>(__cvta_generic_to_shared(pointer));
}

/// The same value, of which the compiler knows nothing. It then cannot work out what follows from
/// it long beforehand, or anew for each use, which would cost registers or instructions.
template <class T>
__device__ T opaque(T value) {
  if constexpr (sizeof(T) == 8) {  // NOLINT(bugprone-branch-clone): it is blind to asm.
    asm volatile("" : "+l"(value));
  } else {
    asm volatile("" : "+r"(value));
  }
  return value;
}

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

// ---- Copies by threads.

/// Starts a copy of 4 or 8 bytes from global to shared memory, if it is `wanted`.
template <class T>
__device__ void copy_async(SharedAddress to, const T* from, bool wanted) {
  asm volatile(
      "{ .reg .pred wanted; setp.ne.b32 wanted, %3, 0;"
      "  @wanted cp.async.ca.shared.global [%0], [%1], %2; }" ::"r"(to),
      "l"(from), "n"(sizeof(T)), "r"(wanted ? 1 : 0)
      : "memory");
}

/// Starts a copy of 16 bytes, past the first-level cache.
__device__ inline void copy_packet_async(SharedAddress to, const void* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
}

__device__ inline void await_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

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

// ---- FP64 tensor cores.
//
// A warp's sums += a·b for a 16xK by Kx8 product of doubles, which rounds exactly as one fused
// multiply-add per k, in ascending order. With g = lane / 4 and t = lane % 4, a thread holds
//   a[i] = A(g + 8(i % 2), t + 4(i / 2)),  b[i] = B(t + 4i, g),
//   sums[i] = C(g + 8(i / 2), 2t + i % 2).

__device__ inline void multiply_add(double (&sums)[4], const double (&a)[2], const double (&b)[1]) {
  asm volatile(
      "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
      : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
      : "d"(a[0]), "d"(a[1]), "d"(b[0]));
}

__device__ inline void multiply_add(double (&sums)[4], const double (&a)[4], const double (&b)[2]) {
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
      : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
}

}  // namespace yoke::detail::cuda

#pragma once

// PTX instructions that the Hopper kernels use.

#include <cuda_runtime.h>

namespace yoke::detail::cuda {

/// Starts a copy of 8 or 16 bytes from global to shared memory.
template <int Bytes>
__device__ void copy_async(void* to, const void* from) {
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
  if constexpr (Bytes == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(from) : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(address), "l"(from) : "memory");
  }
}

/// Closes a group of this thread's copies.
__device__ inline void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/// Waits until at most `Groups` of this thread's groups are unfinished.
template <int Groups>
__device__ void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Groups) : "memory");
}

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

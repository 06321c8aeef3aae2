#pragma once

// Shared memory, and the copies into it that GPUs have from compute capability 8.0.

#include <cuda_runtime.h>

#include <cstddef>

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

/// The block's dynamic shared memory. A swizzle repeats every 1 KiB.
__device__ inline std::byte* dynamic_shared() {
  extern __shared__ __align__(1024) std::byte stage_memory[];
  return stage_memory;
}

/// What a copy reads past the end of k: A's, then B's.
template <class T>
__device__ const T paddings[2] = {-T{0}, T{0}};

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

/// The same, but it reads only the first `bytes`, from 0 to 16, and sets the others to 0.
__device__ inline void copy_packet_async(SharedAddress to, const void* from, int bytes) {
  asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(to), "l"(from),
               "r"(bytes)
               : "memory");
}

/// Closes a group of this thread's copies.
__device__ inline void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/// Waits until at most `Groups` are unfinished.
template <int Groups>
__device__ void await_copy_groups() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Groups) : "memory");
}

__device__ inline void await_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

}  // namespace yoke::detail::cuda

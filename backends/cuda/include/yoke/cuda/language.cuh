#pragma once

// What core's headers need from the GPU's kernel language. config.hpp includes it in the files that
// nvcc compiles, so it depends on nothing of core's.

#include "yoke/cuda/reports.cuh"

#define YOKE_FUNCTION __host__ __device__

/// Defined while a file is compiled for the GPU.
#ifdef __CUDA_ARCH__
#define YOKE_DETAIL_GPU_PASS
#endif

namespace yoke::detail::gpu {

// Relaxed atomics. Each returns the value that it found.

template <class Word>
__device__ Word exchange(Word* target, Word value) {
  return atomicExch(target, value);
}

template <class Word>
__device__ Word compare_exchange(Word* target, Word expected, Word desired) {
  return atomicCAS(target, expected, desired);
}

/// A float's addition takes subnormals for 0.
template <class Word>
__device__ Word fetch_add(Word* target, Word value) {
  return atomicAdd(target, value);
}

template <bool Greatest, class Word>
__device__ Word fetch_extreme(Word* target, Word value) {
  return Greatest ? atomicMax(target, value) : atomicMin(target, value);
}

template <class Word>
__device__ Word fetch_and(Word* target, Word value) {
  return atomicAnd(target, value);
}

template <class Word>
__device__ Word fetch_or(Word* target, Word value) {
  return atomicOr(target, value);
}

template <class Word>
__device__ Word fetch_xor(Word* target, Word value) {
  return atomicXor(target, value);
}

__device__ inline void fence() { __threadfence(); }

/// IEEE 754's `minimum` or `maximum`. `nan` has every bit but the sign.
template <bool Greatest, class T>
__device__ __forceinline__ T extreme(T a, T b, [[maybe_unused]] T nan) {
#if __CUDA_ARCH__ >= 800
  if constexpr (sizeof(T) == 4) {
    T result;
    if constexpr (Greatest) {
      asm("max.NaN.f32 %0, %1, %2;" : "=f"(result) : "f"(a), "f"(b));
    } else {
      asm("min.NaN.f32 %0, %1, %2;" : "=f"(result) : "f"(a), "f"(b));
    }
    return result;
  } else
#endif
    return isnan(a) || isnan(b) ? nan : (Greatest ? ::fmax(a, b) : ::fmin(a, b));
}

}  // namespace yoke::detail::gpu

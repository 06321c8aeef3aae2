#pragma once

// The tensor-core instructions that every GPU has from compute capability 8.0.

#include <type_traits>

#include "gemm/ptx.cuh"
#include "yoke/core/half.hpp"

namespace yoke::detail::cuda {

/// For an earlier architecture, the kernels of this folder are left empty and never run.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
inline constexpr bool has_mma = false;
#else
inline constexpr bool has_mma = true;
#endif

/// An Instruction of DoubleCores, as two products of 8 rows.
struct MmaM8N8K4 {
  __device__ static void multiply_add(double (&sums)[4], const double (&a)[2], double b) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                   : "+d"(sums[2 * half]), "+d"(sums[2 * half + 1])
                   : "d"(a[half]), "d"(b));
    }
  }
};

/// Loads a warp's four 8x8 matrices of 16-bit numbers. Lane l gives the address of line l % 8 of
/// matrix l / 8, and gets from each the pair l % 4 of line l / 4, after any transposing.
template <bool Transposed>
__device__ void load_matrices(unsigned (&pairs)[4], SharedAddress line) {
  if constexpr (Transposed) {  // NOLINT(bugprone-branch-clone): it is blind to asm.
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
                 : "r"(line)
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
                 : "r"(line)
                 : "memory");
  }
}

/// Adds a warp's product of 16x16 by 16x8 to four sums. With g = lane / 4 and t = lane % 4, a
/// thread's a[i] is the pair from A(g + 8(i % 2), 2t + 8(i / 2)), its b[i] that from B(2t + 8i, g),
/// and sums[i] = C(g + 8(i / 2), 2t + i % 2).
template <Half In>
__device__ void multiply_add(float* sums, const unsigned* a, const unsigned* b) {
#define YOKE_MMA(type)                                                      \
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." type "." type       \
               ".f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]) \
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))
  if constexpr (std::is_same_v<In, Float16>) {  // NOLINT(bugprone-branch-clone): as above.
    YOKE_MMA("f16");
  } else {
    YOKE_MMA("bf16");
  }
#undef YOKE_MMA
}

}  // namespace yoke::detail::cuda

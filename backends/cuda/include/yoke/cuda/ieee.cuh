#pragma once

// The GPU's IEEE operations, in forms that no flag of nvcc's fuses, flushes or approximates.

namespace yoke::detail::gpu {

__device__ __forceinline__ double add(double a, double b) { return __dadd_rn(a, b); }
__device__ __forceinline__ double multiply(double a, double b) { return __dmul_rn(a, b); }
__device__ __forceinline__ double divide(double a, double b) { return __ddiv_rn(a, b); }
__device__ __forceinline__ double reciprocal(double a) { return __drcp_rn(a); }
__device__ __forceinline__ double square_root(double a) { return __dsqrt_rn(a); }
__device__ __forceinline__ double negated(double a) { return -a; }
__device__ __forceinline__ double absolute(double a) { return ::fabs(a); }
__device__ __forceinline__ double with_sign(double a, double b) { return ::copysign(a, b); }
__device__ __forceinline__ double fused(double a, double b, double c) { return __fma_rn(a, b, c); }

// Under --ftz=true, even the intrinsics for floats flush subnormals.
#define YOKE_DETAIL_PTX(instruction, ...)        \
  float result;                                  \
  asm(instruction : "=f"(result) : __VA_ARGS__); \
  return result

__device__ __forceinline__ float add(float a, float b) {
  YOKE_DETAIL_PTX("add.rn.f32 %0, %1, %2;", "f"(a), "f"(b));
}
__device__ __forceinline__ float multiply(float a, float b) {
  YOKE_DETAIL_PTX("mul.rn.f32 %0, %1, %2;", "f"(a), "f"(b));
}
__device__ __forceinline__ float divide(float a, float b) {
  YOKE_DETAIL_PTX("div.rn.f32 %0, %1, %2;", "f"(a), "f"(b));
}
__device__ __forceinline__ float reciprocal(float a) {
  YOKE_DETAIL_PTX("rcp.rn.f32 %0, %1;", "f"(a));
}
__device__ __forceinline__ float square_root(float a) {
  YOKE_DETAIL_PTX("sqrt.rn.f32 %0, %1;", "f"(a));
}
__device__ __forceinline__ float negated(float a) { YOKE_DETAIL_PTX("neg.f32 %0, %1;", "f"(a)); }
__device__ __forceinline__ float absolute(float a) { YOKE_DETAIL_PTX("abs.f32 %0, %1;", "f"(a)); }
__device__ __forceinline__ float with_sign(float a, float b) {
  YOKE_DETAIL_PTX("copysign.f32 %0, %2, %1;", "f"(a), "f"(b));
}
__device__ __forceinline__ float fused(float a, float b, float c) {
  YOKE_DETAIL_PTX("fma.rn.f32 %0, %1, %2, %3;", "f"(a), "f"(b), "f"(c));
}

#undef YOKE_DETAIL_PTX

}  // namespace yoke::detail::gpu

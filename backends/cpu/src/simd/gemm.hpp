#pragma once

#include "../gemm/kernels.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {

// The sums take 24 of the 32 vector registers of AVX-512 and NEON, or 12 of AVX2's 16.
inline constexpr bool many_registers = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON;
inline constexpr int tile_rows = many_registers ? 8 : 6;
inline constexpr int tile_vectors = many_registers ? 3 : 2;

template <class T>
inline constexpr int tile_columns = tile_vectors * width<T>;

// Members of TileKernels.

template <class T>
void pack_a(const Matrix<const T>& from, T* to, Index strip_stride);

template <class T>
void pack_b(const Matrix<const T>& from, T* to, Index strip_stride);

template <class T>
void multiply_nearby(const Panel<T>& panel);

template <class T>
void multiply_distant(const Panel<T>& panel);

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

#pragma once

// A warpgroup's 64xN product of 16-bit numbers in shared memory, over 16 values of k. It runs in
// the background. Warp w holds rows 16w to 16w + 15. With g = lane / 4 and t = lane % 4,
//   sums[i] = C(16w + g + 8(i / 2 % 2), 8(i / 4) + 2t + i % 2).

#include <cstdint>

#include "hopper/ptx.cuh"
#include "yoke/core/half.hpp"

namespace yoke::detail::cuda {

/// Operands lie in square boxes of this side.
inline constexpr int half_box = box_line_bytes / 2;
inline constexpr int half_box_bytes = half_box * box_line_bytes;
inline constexpr int wgmma_depth = 16;

/// Describes step `step` of an operand whose boxes follow each other from `boxes`.
template <bool AlongK>
__device__ std::uint64_t describe_operand(SharedAddress boxes, int step) {
  constexpr std::uint64_t next_box = half_box_bytes / 16;
  constexpr std::uint64_t next_eight_lines = 8 * box_line_bytes / 16;
  constexpr std::uint64_t exchange_of_128_bytes = 1;
  constexpr int step_bytes = wgmma_depth * (AlongK ? 2 : box_line_bytes);
  return (((boxes & 0x3ffff) >> 4) + step * (step_bytes >> 4)) | next_box << 16 |
         next_eight_lines << 32 | exchange_of_128_bytes << 62;
}

/// Comes between a thread's own use of the sums and the next product.
__device__ inline void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

/// Closes a group of products.
__device__ inline void end_products() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/// Waits until at most `Groups` are unfinished.
template <int Groups>
__device__ void await_products() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Groups) : "memory");
}

/// Keeps the compiler from moving a use of the sums across this point.
template <int Count>
__device__ void pin(float (&sums)[Count]) {
#pragma unroll
  for (float& sum : sums) asm volatile("" : "+f"(sum)::"memory");
}

// clang-format off
#define YOKE_FIRST_64 \
  "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15," \
  "%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31," \
  "%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47," \
  "%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
#define YOKE_SECOND_64 \
  "%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79," \
  "%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95," \
  "%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111," \
  "%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"
#define YOKE_4(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define YOKE_16(i) YOKE_4(i), YOKE_4((i) + 4), YOKE_4((i) + 8), YOKE_4((i) + 12)
#define YOKE_64(i) YOKE_16(i), YOKE_16((i) + 16), YOKE_16((i) + 32), YOKE_16((i) + 48)
#define YOKE_INPUTS "l"(a), "l"(b), "r"(add ? 1 : 0), "n"(AAlongK ? 0 : 1), "n"(BAlongK ? 0 : 1)
#define YOKE_WGMMA_128(type) \
  asm volatile("{ .reg .pred add; setp.ne.b32 add, %66, 0;" \
               "wgmma.mma_async.sync.aligned.m64n128k16.f32." type "." type \
               " {" YOKE_FIRST_64 "}, %64, %65, add, 1, 1, %67, %68; }" : YOKE_64(0) : YOKE_INPUTS)
#define YOKE_WGMMA_256(type) \
  asm volatile("{ .reg .pred add; setp.ne.b32 add, %130, 0;" \
               "wgmma.mma_async.sync.aligned.m64n256k16.f32." type "." type \
               " {" YOKE_FIRST_64 "," YOKE_SECOND_64 "}, %128, %129, add, 1, 1, %131, %132; }" \
               : YOKE_64(0), YOKE_64(64) : YOKE_INPUTS)
// clang-format on

/// sums = a·b, plus the old sums if `add` is set.
template <Half In, bool AAlongK, bool BAlongK, int Count>
__device__ void start_product(float (&sums)[Count], std::uint64_t a, std::uint64_t b, bool add) {
  constexpr bool brain = std::is_same_v<In, BFloat16>;
  if constexpr (Count == 64 && brain) YOKE_WGMMA_128("bf16");
  if constexpr (Count == 64 && !brain) YOKE_WGMMA_128("f16");
  if constexpr (Count == 128 && brain) YOKE_WGMMA_256("bf16");
  if constexpr (Count == 128 && !brain) YOKE_WGMMA_256("f16");
}

#undef YOKE_FIRST_64
#undef YOKE_SECOND_64
#undef YOKE_4
#undef YOKE_16
#undef YOKE_64
#undef YOKE_INPUTS
#undef YOKE_WGMMA_128
#undef YOKE_WGMMA_256

/// Two floats rounded to 16 bits, the first in the low half.
template <Half Out>
__device__ unsigned round_pair(float first, float second) {
  unsigned pair = 0;
  if constexpr (std::is_same_v<Out, BFloat16>) {  // NOLINT(bugprone-branch-clone): blind to asm.
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  } else {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  }
  return pair;
}

/// Stores a warp's four 8x8 matrices of pairs. Lane l gives the address of row l % 8 of matrix l
/// / 8.
__device__ inline void store_matrices(SharedAddress row, const unsigned (&pairs)[4]) {
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row),
               "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
               : "memory");
}

}  // namespace yoke::detail::cuda

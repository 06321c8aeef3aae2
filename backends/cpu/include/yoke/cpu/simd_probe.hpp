#pragma once

// How a REPORT file learns whether a loop ran in SIMD lanes. It calls a function that gives 0, and
// whose vector variants give 1 in every lane. Their names are those of the x86 vector function ABI,
// by which g++ calls them from a vectorised loop.

#include "yoke/core/activity.hpp"

#if defined(YOKE_KERNELS_REPORT) && defined(__x86_64__) && !defined(__clang__) && \
    !defined(YOKE_DETAIL_GPU_PASS)
#define YOKE_DETAIL_PROBES_SIMD

namespace yoke::detail::cpu {

extern "C" [[gnu::simd("notinbranch"), gnu::const]] Index yoke_detail_in_lanes(Index) noexcept;

#define YOKE_DETAIL_VARIANT(variant, count, instructions)                           \
  typedef Index Lanes##variant __attribute__((vector_size(count * sizeof(Index)))); \
  extern "C" [[gnu::used, gnu::target(instructions)]] inline Lanes##variant         \
  _ZGV##variant##count##v_yoke_detail_in_lanes(Lanes##variant) {                    \
    return Lanes##variant{} + 1;                                                    \
  }

YOKE_DETAIL_VARIANT(bN, 2, "sse2")
YOKE_DETAIL_VARIANT(cN, 2, "avx")
YOKE_DETAIL_VARIANT(dN, 4, "avx2")
YOKE_DETAIL_VARIANT(eN, 8, "avx512f")

#undef YOKE_DETAIL_VARIANT

}  // namespace yoke::detail::cpu
#endif

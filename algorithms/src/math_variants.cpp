// sin, cos and tan under the names by which g++ calls them from a vectorised loop: those of the x86
// vector function ABI. CMake compiles this once for AVX2 and once for AVX-512, with flags, since
// clang++ passes vectors in registers only then. So nothing here may be left for the linker to
// merge.

#include "yoke/detail/math/evaluate.hpp"

namespace yoke::detail::math {
namespace {

template <class T, int Count>
using Lanes [[gnu::vector_size(Count * sizeof(T))]] = T;

template <Function Name, class T, int Count>
[[gnu::noinline, gnu::cold]] Lanes<T, Count> one_by_one(Lanes<T, Count> x) {
  for (int i = 0; i < Count; ++i) x[i] = compute<Name, T>(T{x[i]}, T{0}).value;
  return x;
}

template <Function Name, class T, int Count>
[[gnu::always_inline]] inline Lanes<T, Count> in_lanes(Lanes<T, Count> x) {
  T from[Count];
  T to[Count];
  __builtin_memcpy(from, &x, sizeof(x));
  Bits<T> far = 0;
#pragma omp simd reduction(| : far) simdlen(Count)
  for (int i = 0; i < Count; ++i) {
    const Ieee<T> a = absolute(Ieee<T>(from[i]));
    far |= Ieee<T>(near_angle_limit<T>).bits() - 1 - a.bits();
    to[i] = of_angle<Name, T>(from[i], near_angle(a)).value;
  }
  if (seldom((far & sign_bit<T>) != 0)) return one_by_one<Name, T, Count>(x);
  __builtin_memcpy(&x, to, sizeof(x));
  return x;
}

}  // namespace

#define YOKE_VARIANT(variant, count, name, T, suffix)                            \
  extern "C" Lanes<T, count> _ZGV##variant##count##v_yoke_detail_##name##suffix( \
      Lanes<T, count> x) {                                                       \
    return in_lanes<Function::name, T, count>(x);                                \
  }

#define YOKE_BOTH_TYPES(variant, floats, doubles, name) \
  YOKE_VARIANT(variant, floats, name, float, f)         \
  YOKE_VARIANT(variant, doubles, name, double, )

#ifdef __AVX512F__
#define YOKE_VARIANTS(name) YOKE_BOTH_TYPES(eN, 16, 8, name)
#else
#define YOKE_VARIANTS(name)                             \
  extern "C" float yoke_detail_##name##f(float x) {     \
    return compute<Function::name, float>(x, 0).value;  \
  }                                                     \
  extern "C" double yoke_detail_##name(double x) {      \
    return compute<Function::name, double>(x, 0).value; \
  }                                                     \
  YOKE_BOTH_TYPES(bN, 4, 2, name)                       \
  YOKE_BOTH_TYPES(cN, 8, 4, name)                       \
  YOKE_BOTH_TYPES(dN, 8, 4, name)
#endif

// NOLINTBEGIN(readability-identifier-naming)
YOKE_VARIANTS(sin)
YOKE_VARIANTS(cos)
YOKE_VARIANTS(tan)
// NOLINTEND(readability-identifier-naming)

}  // namespace yoke::detail::math

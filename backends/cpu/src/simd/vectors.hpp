#pragma once

// CMake compiles this folder once per instruction set. YOKE_ISA names the namespace of each copy,
// and Highway's macros mark its functions with the target. No compiler flag enables the
// instructions, so an inline function from another header stays safe for any CPU.
// Include this header last.

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "yoke/core/config.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;

template <class T>
using Vector = hn::Vec<Tag<T>>;

template <class T>
inline constexpr int width = static_cast<int>(hn::MaxLanes(Tag<T>{}));

inline constexpr int cache_line_bytes = 64;

template <class T>
HWY_INLINE Vector<T> splat(T value) {
  return hn::Set(Tag<T>{}, value);
}

template <class T>
HWY_INLINE Vector<T> load(const T* from) {
  return hn::LoadU(Tag<T>{}, from);
}

template <class T>
HWY_INLINE void store(Vector<T> values, T* to) {
  hn::StoreU(values, Tag<T>{}, to);
}

/// The first `count` lanes from memory, and zeros. Reads nothing beyond them.
template <class T>
HWY_INLINE Vector<T> load_first(const T* from, Index count) {
  if constexpr (HWY_MEM_OPS_MIGHT_FAULT) {
    T lanes[width<T>];
    for (int lane = 0; lane < width<T>; ++lane) lanes[lane] = lane < count ? from[lane] : T{0};
    return load(lanes);
  } else {
    return hn::MaskedLoad(hn::FirstN(Tag<T>{}, static_cast<std::size_t>(count)), Tag<T>{}, from);
  }
}

/// a·b + c with one rounding. Highway's own rounds twice where the CPU has no such instruction.
template <class V>
HWY_INLINE V fused(V a, V b, V c) {
  if constexpr (HWY_NATIVE_FMA) {
    return hn::MulAdd(a, b, c);
  } else {
    using T = hn::TFromD<hn::DFromV<V>>;
    T lanes[3][width<T>];
    store(a, lanes[0]);
    store(b, lanes[1]);
    store(c, lanes[2]);
    for (int i = 0; i < width<T>; ++i) {
      lanes[2][i] = yoke::fma(lanes[0][i], lanes[1][i], lanes[2][i]);
    }
    return load(lanes[2]);
  }
}

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

#pragma once

// CMake compiles this folder once per instruction set. YOKE_ISA names the namespace of each copy,
// and Highway's macros mark its functions with the target. No compiler flag enables the
// instructions, so an inline function from another header stays safe for any CPU.
// Include this header last.

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <cstdint>

#include "../prefetch.hpp"
#include "yoke/core/config.hpp"

/// Marks a lambda that works on vectors, which must melt into its caller.
#define YOKE_INLINED HWY_ATTR __attribute__((always_inline))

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

/// Moves only a vector's first `count` lanes, and touches no memory beyond them. The others load as
/// zeros.
template <class D>
class FirstLanes {
 public:
  using T = hn::TFromD<D>;

  static constexpr bool has_masks = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2;

  /// Whether that costs no more than moving them all.
  static constexpr bool is_free = HWY_TARGET == HWY_AVX3;

  HWY_INLINE explicit FirstLanes(Index count) : count_(smaller(larger(count, Index{0}), lanes)) {}

  HWY_INLINE hn::Vec<D> load(const T* from) const {
    if constexpr (has_masks) {
      return hn::MaskedLoad(mask(), D{}, from);
    } else {
      T values[lanes];
      for (Index lane = 0; lane < lanes; ++lane) values[lane] = lane < count_ ? from[lane] : T{0};
      return hn::LoadU(D{}, values);
    }
  }

  HWY_INLINE void store(hn::Vec<D> vector, T* to) const {
    if constexpr (has_masks) {
      hn::BlendedStore(vector, mask(), D{}, to);
    } else {
      T values[lanes];
      hn::StoreU(vector, D{}, values);
      for (Index lane = 0; lane < lanes; ++lane) {
        if (lane < count_) to[lane] = values[lane];
      }
    }
  }

 private:
  static constexpr auto lanes = static_cast<Index>(hn::MaxLanes(D{}));

  HWY_INLINE auto mask() const { return hn::FirstN(D{}, static_cast<std::size_t>(count_)); }

  Index count_;
};

template <class D>
struct AllLanes {
  HWY_INLINE hn::Vec<D> load(const hn::TFromD<D>* from) const { return hn::LoadU(D{}, from); }
  HWY_INLINE void store(hn::Vec<D> vector, hn::TFromD<D>* to) const { hn::StoreU(vector, D{}, to); }
};

/// Calls `run` with the quicker of those two that moves `count` lanes.
template <class D, class Run>
HWY_INLINE void with_lanes(Index count, const Run& run) {
  constexpr auto lanes = static_cast<Index>(hn::MaxLanes(D{}));
  if constexpr (FirstLanes<D>::is_free) {
    run(FirstLanes<D>(count));
  } else if (lanes == 1 || count >= lanes) {
    run(AllLanes<D>{});
  } else if constexpr (lanes > 1) {
    run(FirstLanes<D>(count));
  }
}

template <class T>
HWY_INLINE Vector<T> load_first(const T* from, Index count) {
  return FirstLanes<Tag<T>>(count).load(from);
}

/// Transposes a square in registers.
template <class T>
HWY_INLINE void transpose(Vector<T> (&vectors)[width<T>]) {
  if constexpr (width<T> > 1) {
    const Tag<T> tag;
    // AVX2 is quick only within the halves of a vector, or with whole halves.
    constexpr int side = HWY_TARGET == HWY_AVX2 ? width<T> / 2 : width<T>;
#pragma GCC unroll 4
    for (int stage = 1; stage < width<T>; stage *= 2) {
      Vector<T> mixed[width<T>];
#pragma GCC unroll 8
      for (int i = 0; i < width<T> / 2; ++i) {
        if constexpr (side == width<T>) {
          mixed[i] = ConcatEven(tag, vectors[2 * i + 1], vectors[2 * i]);
          mixed[i + side / 2] = ConcatOdd(tag, vectors[2 * i + 1], vectors[2 * i]);
        } else if (stage == 1) {
          mixed[i] = ConcatLowerLower(tag, vectors[i + side], vectors[i]);
          mixed[i + side] = ConcatUpperUpper(tag, vectors[i + side], vectors[i]);
        } else {
          const int first = i + i / (side / 2) * (side / 2);
          mixed[2 * i] = InterleaveLower(tag, vectors[first], vectors[first + side / 2]);
          mixed[2 * i + 1] = InterleaveUpper(tag, vectors[first], vectors[first + side / 2]);
        }
      }
#pragma GCC unroll 16
      for (int i = 0; i < width<T>; ++i) vectors[i] = mixed[i];
    }
  }
}

/// Makes two factors outlive their sum. g++ would else put a sum in a dying factor's register, and
/// in an unrolled loop that fills all the registers it then has to move and spill sums.
template <class V>
HWY_INLINE void keep_alive([[maybe_unused]] V& sum, [[maybe_unused]] V a, [[maybe_unused]] V b) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  asm volatile("" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
#elif HWY_TARGET == HWY_NEON
  asm volatile("" : "+w"(sum.raw) : "w"(a.raw), "w"(b.raw));
#endif
}

/// Whether `hn::Stream` is more than a plain store.
inline constexpr bool can_bypass_caches = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2;

/// How far ahead a stream is prefetched: it covers memory's latency at one core's bandwidth.
inline constexpr Index stream_lead_bytes = 2048;

/// The same into the level-2 cache, for a loop over short rows that lie end to end.
inline constexpr Index rows_lead_bytes = 3 * stream_lead_bytes;

/// The parts of an operand that are read in turn where a pass `interleaves`, and the lead in each.
inline constexpr int interleaved_streams = 4;
inline constexpr Index interleaved_lead_bytes = stream_lead_bytes / 2;

/// A shorter run has too few whole lines for its stores to pass the caches.
inline constexpr Index least_streamed_bytes = 512;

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

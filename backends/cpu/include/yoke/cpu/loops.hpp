#pragma once

// What turns a user's kernel into vector code: a clone of the loop around it for each instruction
// set.

#include <type_traits>

#include "yoke/backends/host_backend.hpp"
#include "yoke/core/assert.hpp"
#include "yoke/core/box.hpp"
#include "yoke/cpu/simd_probe.hpp"

namespace yoke::detail::cpu {

/// Calls `step` for 0 to `count` − 1. The compiler vectorises it behind checks for overlap at run
/// time, of which `yoke_add_kernels` allows many. No pragma may promise that the steps are
/// independent: under `ivdep`, `omp simd` or `assume_safety`, the lanes share a kernel's local
/// arrays. A `TreeRow` has up to 128 steps, which is too many to be unrolled before it is
/// vectorised, and gains from being unrolled afterwards.
template <bool TreeRow = false, class Count, class Step>
void simd_loop(Count count, const Step& step) {
  NotedFailure note = NotedFailure::none;
  const LoopNotes notes(note);
#ifdef YOKE_DETAIL_PROBES_SIMD
  Index in_lanes = 0;
  YOKE_DETAIL_KEEP_LOOP
  for (Count i = 0; i < count; ++i) {
    in_lanes += yoke_detail_in_lanes(static_cast<Index>(i));
    step(i);
  }
  kernel_facts.points += static_cast<Index>(count);
  kernel_facts.simd_points += in_lanes;
#else
  if constexpr (TreeRow) {
    for (Count i = 0; i < count; ++i) step(i);
  } else {
    YOKE_DETAIL_KEEP_LOOP
    for (Count i = 0; i < count; ++i) step(i);
  }
#endif
}

/// The same for a count of at least 1 that is too small to pay for those checks.
template <class Step>
void scalar_loop(Index count, const Step& step) {
  Index i = 0;
  do {
    step(i);
    asm volatile("");  // No compiler vectorises this.
  } while (++i < count);
#ifdef YOKE_DETAIL_PROBES_SIMD
  kernel_facts.points += count;
#endif
}

template <class Work>
#if defined(__aarch64__) && !defined(__clang__)
[[gnu::target("+crc")]]  // It adds no instruction. yoke::math is inlined only where it is set.
#endif
[[gnu::flatten]] auto run_portable(const Work& work) {
  return work();
}

#ifdef __x86_64__
template <class Work>
[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2")]] auto run_avx2(const Work& work) {
  return work();
}

template <class Work>
[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,avx512f,avx512vl,avx512dq,avx512bw")]] auto
run_avx512(const Work& work) {
  return work();
}
#endif

/// Calls `work`, compiled with all that it calls for the queue's instruction set.
template <class Work>
auto run_clone([[maybe_unused]] const Backend& backend, const Work& work) {
#ifdef __x86_64__
  const LoopTarget target = static_cast<const HostBackend&>(backend).loop_target();
  if (target == LoopTarget::avx512) return cpu::run_avx512(work);
  if (target == LoopTarget::avx2) return cpu::run_avx2(work);
#endif
  return cpu::run_portable(work);
}

/// A loop that few launches take is compiled once, for the instruction set that most machines have.
template <class Work>
void run_common_clone(const Work& work) {
#ifdef __x86_64__
  cpu::run_avx2(work);
#else
  cpu::run_portable(work);
#endif
}

inline bool has_common_clone([[maybe_unused]] const Backend& backend) {
#ifdef __x86_64__
  const LoopTarget target = static_cast<const HostBackend&>(backend).loop_target();
  return target == LoopTarget::avx2 || target == LoopTarget::avx512;
#else
  return true;
#endif
}

/// A copy of a body, where that is cheap. Its captures then stay in registers, since no store in
/// the loop can reach them.
template <class Body>
using Private = std::conditional_t<std::is_trivially_copyable_v<Body> && sizeof(Body) <= 2048,
                                   const Body, const Body&>;

/// Walks a box in the order of its numbers, a part of a row at a time.
template <int Rank>
class Cursor {
 public:
  Cursor(const Box<Rank>& box, Index number) : box_(box), at_(box.point(number)) {}

  /// Calls `step(point, t)` as a SIMD loop for the next points of this row, at most `most` of them.
  /// Returns how many there were.
  template <class Step>
  Index take(Index most, const Step& step) {
    constexpr int inner = Rank - 1;
    const Indices<Rank> first = at_;
    const Index count = Rank == 1 ? most : smaller(most, end(inner) - first[inner]);
    cpu::simd_loop<true>(count, [&](Index t) {
      Indices<Rank> at = first;
      at[inner] += t;
      step(at, t);
    });
    at_[inner] += count;
    carry<inner>();
    return count;
  }

 private:
  Index end(int d) const { return box_.begin[d] + box_.extents[d]; }

  template <int D>
  void carry() {
    if constexpr (D > 0) {
      if (at_[D] != end(D)) return;
      at_[D] = box_.begin[D];
      ++at_[D - 1];
      carry<D - 1>();
    }
  }

  const Box<Rank>& box_;
  Indices<Rank> at_;
};

}  // namespace yoke::detail::cpu

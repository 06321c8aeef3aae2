#pragma once

// What turns a user's kernel into vector code: a clone of the loop around it for each instruction
// set.

#include <type_traits>

#include "yoke/backends/host_backend.hpp"
#include "yoke/core/box.hpp"

namespace yoke::detail::cpu {

/// Calls `step` for 0 to `count` − 1. The compiler vectorises it behind checks for overlap at run
/// time, of which `yoke_add_kernels` allows many. No pragma may promise that the steps are
/// independent: under `ivdep`, `omp simd` or `assume_safety`, the lanes share a kernel's local
/// arrays.
template <class Count, class Step>
void simd_loop(Count count, const Step& step) {
  for (Count i = 0; i < count; ++i) step(i);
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
    cpu::simd_loop(count, [&](Index t) {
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

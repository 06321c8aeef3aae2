#include <cstdint>

#include "../reach.hpp"
#include "kernels.hpp"
#include "yoke/cpu/team.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

template <class T, Formula F, class Lanes = AllLanes<Tag<T>>>
HWY_INLINE Vector<T> vector_step(Step<T, F> step, const T* x, const T* y, const Lanes& lanes = {}) {
  switch (F) {
    case Formula::fill: return splat(step.a);
    case Formula::copy_y: return lanes.load(y);
    case Formula::scale_x: return hn::Mul(splat(step.a), lanes.load(x));
    case Formula::scale_y: return hn::Mul(splat(step.b), lanes.load(y));
    case Formula::add: return hn::Add(lanes.load(x), lanes.load(y));
    case Formula::multiply: return hn::Mul(lanes.load(x), lanes.load(y));
    case Formula::triad: return fused(splat(step.a), lanes.load(x), lanes.load(y));
    default: return fused(splat(step.a), lanes.load(x), hn::Mul(splat(step.b), lanes.load(y)));
  }
}

/// The elements before the first that is aligned to `bytes`.
template <class T>
Index unaligned_head(const T* z, Index bytes) {
  return static_cast<Index>(-reinterpret_cast<std::uintptr_t>(z) % bytes / sizeof(T));
}

template <class T, class S>
HWY_INLINE void near_loop(S step, const T* x, const T* y, T* z, Index count) {
  constexpr int unroll = HWY_TARGET == HWY_AVX3 ? 4 : 8;
  constexpr Index unrolled = Index{unroll} * width<T>;
  const T* const end = z + count;
  const auto partial = [&](Index some) YOKE_INLINED {
    const FirstLanes<Tag<T>> lanes(some);
    lanes.store(vector_step(step, x, y, lanes), z);
  };
  const auto advance = [&](Index some) YOKE_INLINED { x += some, y += some, z += some; };
  // A store that straddles two cache lines costs double.
  if (const Index head = unaligned_head(z, sizeof(Vector<T>)); head > 0 && count >= 4 * unrolled) {
    partial(head);
    advance(head);
  }
  const T* const last = z + (end - z) / unrolled * unrolled;
  while (z != last) {
    Vector<T> results[unroll];
#pragma GCC unroll 8
    for (Index u = 0; u < unroll; ++u) {
      results[u] = vector_step(step, x + u * width<T>, y + u * width<T>);
    }
#pragma GCC unroll 8
    for (Index u = 0; u < unroll; ++u) store(results[u], z + u * width<T>);
    advance(unrolled);
  }
#pragma GCC unroll 1
  for (; end - z >= width<T>; advance(width<T>)) store(vector_step(step, x, y), z);
  if (z != end) partial(end - z);
}

template <class T, class S>
HWY_NOINLINE void near_run(S step, const T* x, const T* y, T* z, Index count) {
  near_loop(step, x, y, z, count);
}

/// Goes by whole cache lines of z. A line that is stored whole past the caches need not be read
/// first.
template <class T, class S>
HWY_NOINLINE void far_run(S step, const T* x, const T* y, T* z, Index count, bool prefetches,
                          bool bypasses_caches) {
  constexpr Index line = cache_line_bytes / sizeof(T);
  Index i = smaller(unaligned_head(z, cache_line_bytes), count);
  near_run(step, x, y, z, i);
  for (; i + line <= count; i += line) {
    if (prefetches && S::reads_x) prefetch(x + i, stream_lead_bytes);
    if (prefetches && S::reads_y) prefetch(y + i, stream_lead_bytes);
    if (bypasses_caches) {
      for (Index at = i; at < i + line; at += width<T>) {
        hn::Stream(vector_step(step, x + at, y + at), Tag<T>{}, z + at);
      }
    } else {
      prefetch(z + i, stream_lead_bytes);
      for (Index at = i; at < i + line; at += width<T>) {
        store(vector_step(step, x + at, y + at), z + at);
      }
    }
  }
  near_run(step, x + i, y + i, z + i, count - i);
}

template <class T, class S>
void strided_run(S step, const T* x, const T* y, T* z, Index count, const Walk<3>& walk) {
  const Index x_step = walk.inner_stride(0);
  const Index y_step = walk.inner_stride(1);
  const Index z_step = walk.inner_stride(2);
  for (Index i = 0; i < count; ++i) z[i * z_step] = step.at(x + i * x_step, y + i * y_step);
}

template <class T, class S>
HWY_INLINE void dense_run(S step, const T* x, const T* y, T* z, Index count, Reach reach) {
  // The hardware's prefetcher follows what is read, but hardly what is only written.
  const bool in_place = (S::reads_x && x == z) || (S::reads_y && y == z);
  const bool bypasses_caches = can_bypass_caches && reach.beyond_all_caches &&
                               reinterpret_cast<std::uintptr_t>(z) % sizeof(T) == 0;
  if (in_place || !(reach.prefetches || bypasses_caches) ||
      count * Index{sizeof(T)} < stream_lead_bytes) {
    return near_run(step, x, y, z, count);
  }
  far_run(step, x, y, z, count, reach.prefetches, bypasses_caches);
}

/// All that the workers of a dense pass read. It is one cache line, since each costs them a miss.
template <class T, class S>
struct alignas(cache_line_bytes) DensePass {
  S step;
  const T* x;
  const T* y;
  T* z;
  Index count;
  Reach reach;

  void operator()(Member member) const {
    const auto [begin, end] = member.share(count, cache_line_bytes);
    dense_run(step, x + begin, y + begin, z + begin, end - begin, reach);
    if (reach.beyond_all_caches) hwy::FlushStream();
  }
};

template <class T>
HWY_NOINLINE void run_on_team(Backend& backend, const ElementwiseJob<T>& job) {
  const DefaultFloatMode mode;
  const Walk<3>& walk = job.walk;
  const Index streams = 1 + (job.x != job.z ? 1 : 0) + (job.y != job.z && job.y != job.x ? 1 : 0);
  const Index bytes = walk.size * Index{sizeof(T)};
  const int threads = threads_for(backend, (streams + 1) * bytes);
  const Reach reach = reach_of(streams * bytes, threads);
  if (walk.contiguous()) {
    return with_step(job, [&]<class S>(S step) {
      run_team(threads, DensePass<T, S>{step, job.x, job.y, job.z, walk.size, reach});
    });
  }
  run_team(threads, [&](Member member) {
    const Share mine = member.share(walk.size, cache_line_bytes);
    with_step(job, [&](auto step) {
      walk.for_each_run(mine.begin, mine.end, [&](Walk<3>::Offsets offsets, Index count) {
        const auto [x, y, z] = offsets.of;
        if (!walk.unit_inner_strides()) {
          return strided_run(step, job.x + x, job.y + y, job.z + z, count, walk);
        }
        dense_run(step, job.x + x, job.y + y, job.z + z, count, reach);
      });
    });
    hwy::FlushStream();
  });
}

/// Runs a short, dense job here and now, and leaves any other to the team.
template <Formula F, class T>
HWY_NOINLINE void run(Backend& backend, const ElementwiseJob<T>& job) {
  const KeptFloatState state;
  const Step<T, F> step{job.a.value, job.b.value};
  const Index count = job.walk.size;
  if (!state.has_default_mode() || !job.plain || without_zero_terms(F, step.a, step.b) != F ||
      !is_short(3 * count * Index{sizeof(T)})) [[unlikely]] {
    return run_on_team(backend, job);
  }
  near_loop(step, job.x, job.y, job.z, count);
}

}  // namespace

template <class T>
[[gnu::flatten]] void execute(Backend& backend, const ElementwiseJob<T>& job) {
  with_formula(job.formula, T{}, T{}, [&]<class S>(S) { run<S::formula>(backend, job); });
}

YOKE_DETAIL_INSTANTIATE_KERNELS(ElementwiseJob)

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

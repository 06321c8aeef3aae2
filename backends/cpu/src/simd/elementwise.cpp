#include <cstdint>

#include "../crossover.hpp"
#include "../residency.hpp"
#include "kernels.hpp"
#include "yoke/cpu/team.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

template <class T, Formula F, class Lanes = AllLanes<Tag<T>>>
HWY_INLINE Vector<T> evaluate(Expression<T, F> expression, const T* x, const T* y,
                              const Lanes& lanes = {}) {
  switch (F) {
    case Formula::fill: return splat(expression.a);
    case Formula::copy_y: return lanes.load(y);
    case Formula::scale_x: return hn::Mul(splat(expression.a), lanes.load(x));
    case Formula::scale_y: return hn::Mul(splat(expression.b), lanes.load(y));
    case Formula::add: return hn::Add(lanes.load(x), lanes.load(y));
    case Formula::multiply: return hn::Mul(lanes.load(x), lanes.load(y));
    case Formula::triad: return fused(splat(expression.a), lanes.load(x), lanes.load(y));
    case Formula::axpby:
      return fused(splat(expression.a), lanes.load(x), hn::Mul(splat(expression.b), lanes.load(y)));
  }
  __builtin_unreachable();
}

/// The elements before the first that is aligned to `bytes`.
template <class T>
Index unaligned_head(const T* z, Index bytes) {
  return static_cast<Index>(-reinterpret_cast<std::uintptr_t>(z) % bytes / sizeof(T));
}

template <class T, class S>
HWY_INLINE void near_loop(S expression, const T* x, const T* y, T* z, Index count) {
  constexpr int unroll = HWY_TARGET == HWY_AVX3 ? 4 : 8;
  constexpr Index unrolled = Index{unroll} * width<T>;
  const auto partial = [&](Index some) YOKE_INLINED {
    const FirstLanes<Tag<T>> lanes(some);
    lanes.store(evaluate(expression, x, y, lanes), z);
  };
  const auto advance = [&](Index some) YOKE_INLINED { x += some, y += some, z += some; };
  // A store that straddles two cache lines costs double.
  if (const Index head = unaligned_head(z, sizeof(Vector<T>));
      seldom(head > 0) && count >= 4 * unrolled) {
    partial(head);
    advance(head);
    count -= head;
  }
  const T* const last = z + (count & -unrolled);
  while (z != last) {
    Vector<T> results[unroll];
#pragma GCC unroll 8
    for (Index u = 0; u < unroll; ++u) {
      results[u] = evaluate(expression, x + u * width<T>, y + u * width<T>);
    }
#pragma GCC unroll 8
    for (Index u = 0; u < unroll; ++u) store(results[u], z + u * width<T>);
    advance(unrolled);
  }
  Index rest = count & (unrolled - 1);
  if (rest == 0) return;
#pragma GCC unroll 1
  for (; rest >= width<T>; rest -= width<T>, advance(width<T>))
    store(evaluate(expression, x, y), z);
  if (rest > 0) partial(rest);
}

template <class T, class S>
HWY_NOINLINE void near_run(S expression, const T* x, const T* y, T* z, Index count) {
  near_loop(expression, x, y, z, count);
}

/// Goes by whole cache lines of z. A line that is stored whole past the caches need not be read
/// first.
template <class T, class S>
HWY_NOINLINE void far_run(S expression, const T* x, const T* y, T* z, Index count, bool prefetches,
                          bool bypasses_caches) {
  constexpr Index line = cache_line_bytes / sizeof(T);
  Index i = smaller(unaligned_head(z, cache_line_bytes), count);
  near_run(expression, x, y, z, i);
  for (; i + line <= count; i += line) {
    if (prefetches && S::reads_x) prefetch(x + i, stream_lead_bytes);
    if (prefetches && S::reads_y) prefetch(y + i, stream_lead_bytes);
    if (bypasses_caches) {
      for (Index at = i; at < i + line; at += width<T>) {
        hn::Stream(evaluate(expression, x + at, y + at), Tag<T>{}, z + at);
      }
    } else {
      prefetch(z + i, stream_lead_bytes);
      for (Index at = i; at < i + line; at += width<T>) {
        store(evaluate(expression, x + at, y + at), z + at);
      }
    }
  }
  near_run(expression, x + i, y + i, z + i, count - i);
}

template <class T, class S>
void strided_run(S expression, const T* x, const T* y, T* z, Index count, const LoopNest<3>& nest) {
  const Index x_step = nest.inner_stride(0);
  const Index y_step = nest.inner_stride(1);
  const Index z_step = nest.inner_stride(2);
  for (Index i = 0; i < count; ++i) z[i * z_step] = expression.at(x + i * x_step, y + i * y_step);
}

template <class T, class S>
HWY_INLINE void dense_run(S expression, const T* x, const T* y, T* z, Index count,
                          Residency residency) {
  // The hardware's prefetcher follows what is read, but hardly what is only written.
  const bool in_place = (S::reads_x && x == z) || (S::reads_y && y == z);
  const bool bypasses_caches = can_bypass_caches && residency.beyond_all_caches &&
                               reinterpret_cast<std::uintptr_t>(z) % sizeof(T) == 0;
  if (in_place || !(residency.prefetches || bypasses_caches) ||
      count * Index{sizeof(T)} < stream_lead_bytes) {
    return near_run(expression, x, y, z, count);
  }
  far_run(expression, x, y, z, count, residency.prefetches, bypasses_caches);
}

/// All that the workers of a dense pass read. It is one cache line, since each costs them a miss.
template <class T, class S>
struct alignas(cache_line_bytes) DensePass {
  S expression;
  const T* x;
  const T* y;
  T* z;
  Index count;
  Residency residency;

  void operator()(Member member) const {
    const auto [begin, end] = member.share(count, cache_line_bytes);
    dense_run(expression, x + begin, y + begin, z + begin, end - begin, residency);
    if (residency.beyond_all_caches) hwy::FlushStream();
  }
};

template <class T>
HWY_NOINLINE void run_on_team(Backend& backend, const ElementwiseJob<T>& job) {
  const DefaultFloatMode mode;
  const LoopNest<3>& nest = job.nest;
  const Index streams = 1 + (job.x != job.z ? 1 : 0) + (job.y != job.z && job.y != job.x ? 1 : 0);
  const Index bytes = nest.size * Index{sizeof(T)};
  const PassThreads chosen(backend, PassKind::elementwise,
                           variant_of<T>(static_cast<int>(job.formula), nest.contiguous()),
                           (streams + 1) * bytes);
  const int threads = chosen.count();
  const Residency residency = residency_of(streams * bytes, threads);
  if (nest.contiguous()) {
    return with_expression(job, [&]<class S>(S expression) {
      run_team(threads, DensePass<T, S>{expression, job.x, job.y, job.z, nest.size, residency});
    });
  }
  run_team(threads, [&](Member member) {
    const Share mine = member.share(nest.size, cache_line_bytes);
    with_expression(job, [&](auto expression) {
      nest.for_each_run(mine.begin, mine.end, [&](LoopNest<3>::Offsets offsets, Index count) {
        const auto [x, y, z] = offsets.of;
        if (!nest.unit_inner_strides()) {
          return strided_run(expression, job.x + x, job.y + y, job.z + z, count, nest);
        }
        dense_run(expression, job.x + x, job.y + y, job.z + z, count, residency);
      });
    });
    hwy::FlushStream();
  });
}

/// Runs a short, dense job here and now, and leaves any other to the team.
template <Formula F, class T>
HWY_NOINLINE void run(Backend& backend, const ElementwiseJob<T>& job) {
  KeptFloatState state;
  const Expression<T, F> expression{job.a.value, job.b.value};
  const Index count = job.nest.size;
  if (!state.has_default_mode() || !job.plain ||
      without_zero_terms(F, expression.a, expression.b) != F ||
      !is_short(3 * count * Index{sizeof(T)})) [[unlikely]] {
    return run_on_team(backend, job);
  }
  near_loop(expression, job.x, job.y, job.z, count);
}

}  // namespace

template <class T>
[[gnu::flatten]] void execute(Backend& backend, const ElementwiseJob<T>& job) {
  with_formula(job.formula, T{}, T{}, [&]<class S>(S) { run<S::formula>(backend, job); });
}

YOKE_DETAIL_INSTANTIATE_KERNELS(ElementwiseJob)

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

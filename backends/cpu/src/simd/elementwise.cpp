#include <cstdint>

#include "kernels.hpp"
#include "yoke/cpu/team.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

template <class T, Formula F>
HWY_INLINE Vector<T> vector_step(Step<T, F> step, const T* x, const T* y) {
  switch (F) {
    case Formula::fill: return splat(step.a);
    case Formula::copy_y: return load(y);
    case Formula::scale_x: return hn::Mul(splat(step.a), load(x));
    case Formula::scale_y: return hn::Mul(splat(step.b), load(y));
    case Formula::add: return hn::Add(load(x), load(y));
    case Formula::multiply: return hn::Mul(load(x), load(y));
    case Formula::triad: return fused(splat(step.a), load(x), load(y));
    default: return fused(splat(step.a), load(x), hn::Mul(splat(step.b), load(y)));
  }
}

template <class T, class S>
void contiguous_run(S step, const T* x, const T* y, T* z, Index count) {
  constexpr int unroll = 4;
  constexpr Index stretch = Index{unroll} * width<T>;
  Index i = 0;
  if (count >= 4 * stretch) {
    // A store that straddles two cache lines costs double.
    const auto head =
        static_cast<Index>(-reinterpret_cast<std::uintptr_t>(z) / sizeof(T) % width<T>);
    for (; i < head; ++i) z[i] = step.at(x + i, y + i);
  }
  for (; i + stretch <= count; i += stretch) {
    Vector<T> results[unroll];
    for (Index u = 0; u < unroll; ++u) {
      results[u] = vector_step(step, x + i + u * width<T>, y + i + u * width<T>);
    }
    for (Index u = 0; u < unroll; ++u) store(results[u], z + i + u * width<T>);
  }
  for (; i + width<T> <= count; i += width<T>) store(vector_step(step, x + i, y + i), z + i);
  for (; i < count; ++i) z[i] = step.at(x + i, y + i);
}

template <class T, class S>
void strided_run(S step, const T* x, const T* y, T* z, Index count, const Walk<3>& walk) {
  const Index x_step = walk.inner_stride(0);
  const Index y_step = walk.inner_stride(1);
  const Index z_step = walk.inner_stride(2);
  for (Index i = 0; i < count; ++i) z[i * z_step] = step.at(x + i * x_step, y + i * y_step);
}

template <class T>
void run(Backend& backend, const ElementwiseJob<T>& job) {
  const Walk<3>& walk = job.walk;
  const Index streams = 1 + (job.x != job.z ? 1 : 0) + (job.y != job.z ? 1 : 0);
  run_team(threads_for(backend, streams * walk.size * Index{sizeof(T)}), [&](Member member) {
    const Share mine = member.share(walk.size, cache_line_bytes);
    with_step(job, [&](auto step) {
      walk.for_each_run(mine.begin, mine.end, [&](Walk<3>::Offsets offsets, Index count) {
        const auto [x, y, z] = offsets.of;
        if (walk.unit_inner_strides()) {
          contiguous_run(step, job.x + x, job.y + y, job.z + z, count);
        } else {
          strided_run(step, job.x + x, job.y + y, job.z + z, count, walk);
        }
      });
    });
  });
}

}  // namespace

void elementwise(Backend& backend, const ElementwiseJob<float>& job) { run(backend, job); }
void elementwise(Backend& backend, const ElementwiseJob<double>& job) { run(backend, job); }

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

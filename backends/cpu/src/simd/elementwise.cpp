#include <cstdint>

#include "../crossover.hpp"
#include "../residency.hpp"
#include "kernels.hpp"
#include "tiles.hpp"
#include "yoke/backends/scratch.hpp"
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

/// Takes a line of each of `interleaved_streams` dense rows in turn. To bypass the caches, z's rows
/// must start on lines.
template <class T, class S>
HWY_NOINLINE void interleaved_runs(S expression, const Matrix<const T> x, const Matrix<const T> y,
                                   const Matrix<T> z, bool bypasses_caches) {
  constexpr Index line = cache_line_bytes / sizeof(T);
  Index i = 0;
  for (; i + line <= z.columns; i += line) {
#pragma GCC unroll 4
    for (Index row = 0; row < interleaved_streams; ++row) {
      const T* const xs = x.data + row * x.row_stride + i;
      const T* const ys = y.data + row * y.row_stride + i;
      T* const zs = z.data + row * z.row_stride + i;
      if (S::reads_x) prefetch(xs, interleaved_lead_bytes);
      if (S::reads_y) prefetch(ys, interleaved_lead_bytes);
      for (Index at = 0; at < line; at += width<T>) {
        const Vector<T> result = evaluate(expression, xs + at, ys + at);
        bypasses_caches ? hn::Stream(result, Tag<T>{}, zs + at) : store(result, zs + at);
      }
    }
  }
  for (Index row = 0; row < interleaved_streams && i < z.columns; ++row) {
    near_run(expression, x.at(row, i), y.at(row, i), z.at(row, i), z.columns - i);
  }
}

template <class T, class S>
bool is_in_place(S, const T* x, const T* y, const T* z) {
  return (S::reads_x && x == z) || (S::reads_y && y == z);
}

template <class T, class S>
HWY_INLINE void dense_run(S expression, const T* x, const T* y, T* z, Index count,
                          Residency residency) {
  // The hardware's prefetcher follows what is read, but hardly what is only written.
  const bool in_place = is_in_place(expression, x, y, z);
  const bool bypasses_caches = can_bypass_caches && residency.beyond_all_caches &&
                               reinterpret_cast<std::uintptr_t>(z) % sizeof(T) == 0;
  constexpr Index page = 4096 / sizeof(T);
  if ((S::reads_x || S::reads_y) && residency.interleaves() && (in_place || bypasses_caches) &&
      count >= 4 * page * interleaved_streams) {
    const Index head = unaligned_head(z, cache_line_bytes);
    // The parts start at different places in their pages.
    const Index part =
        (count - head) / interleaved_streams / page * page - page / interleaved_streams;
    const auto parts = [&]<class U>(U* data) {
      return Matrix<U>{data + head, interleaved_streams, part, part, 1};
    };
    near_run(expression, x, y, z, head);
    interleaved_runs(expression, parts(x), parts(y), parts(z), !in_place);
    const Index done = head + interleaved_streams * part;
    x += done, y += done, z += done, count -= done;
  }
  if (in_place || !(residency.prefetches || bypasses_caches) ||
      count * Index{sizeof(T)} < least_streamed_bytes) {
    return near_run(expression, x, y, z, count);
  }
  far_run(expression, x, y, z, count, residency.prefetches, bypasses_caches);
}

/// A rectangle of each operand.
template <class T, class S>
HWY_NOINLINE void run_block(S expression, const Matrix<const T> x, const Matrix<const T> y,
                            const Matrix<T> z, Residency residency) {
  // A masked store would hold up the next row's loads.
  constexpr Index least_vector_columns = 8;
  if (is_one_run(x) && is_one_run(y) && is_one_run(z)) {
    return dense_run(expression, x.data, y.data, z.data, z.rows * z.columns, residency);
  }
  if (x.column_stride == 1 && y.column_stride == 1 && z.column_stride == 1 &&
      z.columns >= least_vector_columns) {
    const bool interleaves = residency.interleaves() &&
                             is_in_place(expression, x.data, y.data, z.data) &&
                             z.columns * Index{sizeof(T)} >= least_streamed_bytes;
    const Index part = interleaves ? z.rows / interleaved_streams : 0;
    for (Index row = 0; row < part; ++row) {
      const auto rows = [&]<class U>(const Matrix<U>& all) {
        return Matrix<U>{all.at(row, 0), interleaved_streams, all.columns, part * all.row_stride,
                         1};
      };
      interleaved_runs(expression, rows(x), rows(y), rows(z), false);
    }
    for (Index row = interleaved_streams * part; row < z.rows; ++row) {
      dense_run(expression, x.at(row, 0), y.at(row, 0), z.at(row, 0), z.columns, residency);
    }
    return;
  }
  for (Index row = 0; row < z.rows; ++row) {
    for (Index column = 0; column < z.columns; ++column) {
      *z.at(row, column) = expression.at(x.at(row, column), y.at(row, column));
      asm volatile("");  // Vectors of such elements are no quicker, and take long to set up.
    }
  }
}

/// Transposes each tile of the inputs that lie across the output into a buffer. Meanwhile it
/// prefetches the other operands' tiles, and while it computes, the next ones to transpose.
template <class T>
void run_in_tiles(const ElementwiseJob<T>& job, int dimension, int threads, Residency residency) {
  const Tiles<3> tiles(job.nest, dimension, sizeof(T), Tiles<3>::buffered(sizeof(T)));
  const T* const data[] = {job.x, job.y, job.z};
  bool reads[2];
  with_expression(job, [&]<class S>(S) { reads[0] = S::reads_x, reads[1] = S::reads_y; });
  run_team(threads, [&](Member member) {
    const Scratch<T> buffers(2 * tiles.buffer_size());
    tiles.for_each(member, [&](const Tiles<3>::Tile& tile, const Tiles<3>::Tile& next) {
      const Matrix<T> z = tile.of(2, job.z);
      Matrix<const T> inputs[2];
      Lookahead along[3], across[2];
      if (residency.beyond_own_cache) along[2] = Lookahead(z);
      for (int i = 0; i < 2; ++i) {
        inputs[i] = tile.of(reads[i] ? i : 2, data[reads[i] ? i : 2]);
        if (!residency.beyond_own_cache || inputs[i].data == z.data) continue;
        inputs[i].lies_by_rows() ? along[i] = Lookahead(inputs[i])
                                 : across[i] = Lookahead(next.of(i, data[i]));
      }
      for (int i = 0; i < 2; ++i) {
        if (inputs[i].lies_by_rows()) continue;
        inputs[i] =
            tiles.staged(inputs[i], buffers.data() + i * tiles.buffer_size(), [&](Index count) {
              for (Lookahead& ahead : along) ahead.advance(count);
            });
      }
      constexpr Index part = 1024 / sizeof(T);
      const Index columns = z.columns < 2 * part ? z.columns : part;
      const Index rows = ceil_div(part, columns);
      for (Index top = 0; top < z.rows; top += rows) {
        for (Index left = 0; left < z.columns; left += columns) {
          const auto some = [&](auto whole) {
            return whole.block(top, left, smaller(rows, z.rows - top),
                               smaller(columns, z.columns - left));
          };
          for (Lookahead& ahead : across) ahead.advance(rows * columns);
          with_expression(job, [&](auto expression) {
            run_block(expression, some(inputs[0]), some(inputs[1]), some(z), {});
          });
        }
      }
    });
  });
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
  if (const Crossing crossing = first_crossing(nest, 2, sizeof(T))) {
    return run_in_tiles(job, crossing.dimension, threads, residency);
  }
  run_team(threads, [&](Member member) {
    const Share mine = member.share(nest.size, cache_line_bytes);
    with_expression(job, [&](auto expression) {
      nest.for_each_block(mine.begin, mine.end, [&](auto at, Index rows, Index columns) {
        const auto block = [&]<class U>(int operand, U* data) {
          return Matrix<U>{data + at.of[operand], rows, columns, nest.row_stride(operand),
                           nest.inner_stride(operand)};
        };
        run_block(expression, block(0, job.x), block(1, job.y), block(2, job.z), residency);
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

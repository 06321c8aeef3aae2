#include <cstring>

#include "../crossover.hpp"
#include "../residency.hpp"
#include "kernels.hpp"
#include "tiles.hpp"
#include "yoke/backends/scratch.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {

void copy_past_caches(const std::byte* from, std::byte* to, Index bytes, bool prefetches) {
  using Byte = std::uint8_t;
  Index i =
      smaller(static_cast<Index>(-reinterpret_cast<std::uintptr_t>(to) % cache_line_bytes), bytes);
  if (i > 0) std::memcpy(to, from, i);
  for (; i + cache_line_bytes <= bytes; i += cache_line_bytes) {
    if (prefetches) prefetch<Cache::l2>(from + i, 2 * stream_lead_bytes);
    for (Index at = i; at < i + cache_line_bytes; at += width<Byte>) {
      hn::Stream(load(reinterpret_cast<const Byte*>(from + at)), Tag<Byte>{},
                 reinterpret_cast<Byte*>(to + at));
    }
  }
  if (i < bytes) std::memcpy(to + i, from + i, bytes - i);
}

namespace {

/// What `gather` takes for a word.
template <class W>
using Moved =
    std::conditional_t<sizeof(W) == 4, float, std::conditional_t<sizeof(W) == 8, double, W>>;

/// Transposes dense columns into rows that start on cache lines, past the caches.
template <class T>
void stream_squares(const Matrix<const T> from, T* to, Index pitch) {
  constexpr Index line = cache_line_bytes / sizeof(T);
  constexpr Index lead_bytes = 512;
  const Index rows = from.rows / width<T> * width<T>;
  const Index columns = from.columns / line * line;
  for (Index top = 0; top < rows; top += width<T>) {
    for (Index left = 0; left < columns; left += width<T>) {
      Vector<T> vectors[width<T>];
#pragma GCC unroll 16
      for (int i = 0; i < width<T>; ++i) {
        prefetch<Cache::l2>(from.at(top, left + i), lead_bytes);
        vectors[i] = load(from.at(top, left + i));
      }
      transpose<T>(vectors);
#pragma GCC unroll 16
      for (int i = 0; i < width<T>; ++i)
        hn::Stream(vectors[i], Tag<T>{}, to + (top + i) * pitch + left);
    }
  }
  if (rows < from.rows && columns > 0)
    gather(from.block(rows, 0, from.rows - rows, columns), to + rows * pitch, pitch);
  if (columns < from.columns)
    gather(from.block(0, columns, from.rows, from.columns - columns), to + columns, pitch);
}

/// With no buffer, loads and stores overlap. A tile has few columns, so that the hardware's
/// prefetcher follows each.
template <class T>
void stream_tiles(const LoopNest<2>& nest, int dimension, int threads, const T* from, T* to) {
  const Tiles<2> tiles(nest, dimension, sizeof(T), {.down = 32, .across = 2});
  run_team(threads, [&](Member member) {
    tiles.for_each(member, [&](const Tiles<2>::Tile& tile, const Tiles<2>::Tile&) {
      const Matrix<T> target = tile.of(1, to);
      stream_squares(tile.of(0, from), target.data, target.row_stride);
    });
    hwy::FlushStream();
  });
}

template <class W>
void copy_tiles(const CopyJob& job, int dimension, int threads, Residency residency) {
  constexpr Index line = cache_line_bytes / sizeof(W);
  const W* const from = reinterpret_cast<const W*>(job.from) + job.shift.of[0];
  W* const to = reinterpret_cast<W*>(job.to) + job.shift.of[1];
  const bool bypasses_caches = can_bypass_caches && residency.beyond_all_caches;
  const auto to_next_line = [](const W* at) {
    return static_cast<Index>(-reinterpret_cast<std::uintptr_t>(at) % cache_line_bytes / sizeof(W));
  };
  // Tiles meet at the start of a line of each row, so that lines are stored whole.
  bool is_aligned = to_next_line(to) == 0;
  for (int d = 0; d < job.nest.rank - 1; ++d)
    is_aligned = is_aligned && job.nest.strides[1][d] % line == 0;
  if constexpr (Real<W> && can_bypass_caches) {
    const Index thinnest =
        smaller(job.nest.extents[dimension], job.nest.extents[job.nest.rank - 1]);
    if (bypasses_caches && is_aligned && job.nest.strides[0][dimension] == 1 && thinnest >= line)
      return stream_tiles(job.nest, dimension, threads, from, to);
  }
  const Index more = is_aligned ? 0 : line;
  const Tiles<2> tiles(job.nest, dimension, sizeof(W), Tiles<2>::buffered(sizeof(W)));

  run_team(threads, [&](Member member) {
    const Scratch<W> buffer(residency.beyond_own_cache ? tiles.buffer_size() : 0);
    tiles.for_each(member, [&](const Tiles<2>::Tile& tile, const Tiles<2>::Tile& next) {
      const Matrix<W> target = tile.of(1, to);
      if (!residency.beyond_own_cache)
        return gather(tile.of(0, from), target.data, target.row_stride);
      Lookahead output = bypasses_caches ? Lookahead() : Lookahead(target);
      const Matrix<const W> rows = tiles.staged(tile.of(0, from, more), buffer.data(),
                                                [&](Index count) { output.advance(count); });
      Lookahead input(next.of(0, from, more));
      const auto put = [&](const W* source, W* place, Index count) {
        for (Index some = 0; count > 0; source += some, place += some, count -= some) {
          some = smaller(count, to_next_line(place) + 4 * line);
          input.advance(some);
          if (bypasses_caches) {
            copy_past_caches(reinterpret_cast<const std::byte*>(source),
                             reinterpret_cast<std::byte*>(place), some * Index{sizeof(W)}, false);
          } else {
            std::memcpy(place, source, some * sizeof(W));
          }
        }
      };
      if (is_one_run(rows) && is_one_run(target) && rows.columns == target.columns &&
          tile.left() == 0) {
        return put(rows.data, target.data, rows.rows * rows.columns);
      }
      for (Index row = 0; row < rows.rows; ++row) {
        const Index shift = to_next_line(target.at(row, 0));
        const Index begin = tile.left() == 0 ? 0 : shift;
        put(rows.at(row, begin), target.at(row, begin),
            smaller(target.columns + shift, rows.columns) - begin);
      }
    });
    hwy::FlushStream();
  });
}

}  // namespace

void execute(Backend& backend, const CopyJob& job) {
  constexpr Index grain = 64;  // Keeps two threads out of one cache line.
  const LoopNest<2>& nest = job.nest;
  const Index bytes = 2 * nest.size * job.word_bytes;
  const PassThreads chosen(backend, PassKind::copy, nest.contiguous() ? 0 : 1, bytes);
  const int threads = chosen.count();
  const Residency residency = residency_of(bytes, threads);
  if (const int dimension = crossing_dimension(nest, 0, job.word_bytes);
      dimension != no_dimension && nest.inner_stride(1) == 1) {
    return with_word(job,
                     [&]<class W>(W) { copy_tiles<Moved<W>>(job, dimension, threads, residency); });
  }
  // `memcpy` would decide this from one thread's part alone.
  const bool bypass_caches = can_bypass_caches && residency.beyond_all_caches &&
                             nest.unit_inner_strides() &&
                             nest.extents[nest.rank - 1] * job.word_bytes >= least_streamed_bytes;
  run_team(threads, [&](Member member) {
    const Share mine = member.share(nest.size, grain);
    if (!bypass_caches) return copy_on_host(job, mine.begin, mine.end);
    nest.for_each_run(mine.begin, mine.end, [&](LoopNest<2>::Offsets at, Index count) {
      copy_past_caches(job.from + (job.shift.of[0] + at.of[0]) * job.word_bytes,
                       job.to + (job.shift.of[1] + at.of[1]) * job.word_bytes,
                       count * job.word_bytes, residency.prefetches);
    });
    hwy::FlushStream();
  });
}

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

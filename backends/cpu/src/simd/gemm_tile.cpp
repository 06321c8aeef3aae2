// GEMM's micro-kernel. A tile's sums stay in registers. Each step of k loads a row of B's strip as
// vectors, and multiplies it by each of A's elements in turn.
//
// If everything is in cache, a strip of B meets all the strips of A before the next. If A is
// distant, a strip of A meets all the strips of B, and is fetched only once.

#include "gemm.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

/// `Height` rows of `Vectors` vectors. The last row may be absent, and the last vector partial.
template <int Height, int Vectors, class T>
class Tile {
 public:
  HWY_INLINE Tile(Index rows, Index columns, Index a_stride) : rows_(rows), columns_(columns) {
    for (int row = 0; row < Height; ++row) a_offsets_[row] = row * a_stride;
    if (rows < Height) a_offsets_[Height - 1] = 0;
  }

  HWY_INLINE void start(const T* from, Index pitch) {
    each([](Vector<T>& sum, int, int) YOKE_INLINED { sum = splat(T{0}); });
    if (from == nullptr) return;
    each_present([&](Vector<T>& sum, int row, int column, auto lanes)
                     YOKE_INLINED { sum = lanes.load(from + row * pitch + column); });
  }

  /// `Adjacent` promises a whole tile whose elements of A lie side by side.
  template <bool Adjacent = false, class Last = AllLanes<Tag<T>>>
  HWY_INLINE void step(const T* a, const T* b, const Last& last = {}) {
    Vector<T> b_values[Vectors];
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) {
      b_values[v] = v + 1 < Vectors ? load(b + v * width<T>) : last.load(b + v * width<T>);
    }
#pragma GCC unroll 8
    for (int row = 0; row < Height; ++row) {
      const Vector<T> a_value = splat(a[Adjacent ? row : a_offsets_[row]]);
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v) {
        sums_[row][v] = fused(a_value, b_values[v], sums_[row][v]);
        keep_alive(sums_[row][v], Vectors > 1 ? a_value : b_values[v], b_values[v]);
      }
    }
  }

  HWY_INLINE void end(T* to, Index pitch, T alpha, T beta) {
    if (beta == 0) {
      each_present([&](Vector<T>& sum, int row, int column, auto lanes) YOKE_INLINED {
        lanes.store(hn::Mul(splat(alpha), sum), to + row * pitch + column);
      });
      return;
    }
    // Every load comes first, since one that overlaps a masked store must wait for it.
    each_present([&](Vector<T>& sum, int row, int column, auto lanes) YOKE_INLINED {
      sum = fused(splat(alpha), sum, hn::Mul(splat(beta), lanes.load(to + row * pitch + column)));
    });
    each_present([&](Vector<T>& sum, int row, int column, auto lanes)
                     YOKE_INLINED { lanes.store(sum, to + row * pitch + column); });
  }

 private:
  template <class Visit>
  HWY_INLINE void each(const Visit& visit) {
#pragma GCC unroll 8
    for (int row = 0; row < Height; ++row) {
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v) visit(sums_[row][v], row, v);
    }
  }

  template <class Visit>
  HWY_INLINE void each_present(const Visit& visit) {
    with_lanes<Tag<T>>(columns_ - Index{Vectors - 1} * width<T>, [&](auto last) YOKE_INLINED {
      each([&](Vector<T>& sum, int row, int v) YOKE_INLINED {
        if (row == Height - 1 && rows_ < Height) return;
        if (v < Vectors - 1) return visit(sum, row, v * width<T>, AllLanes<Tag<T>>{});
        visit(sum, row, v * width<T>, last);
      });
    });
  }

  Vector<T> sums_[Height][Vectors];
  Index a_offsets_[Height];
  Index rows_;
  Index columns_;
};

template <class T>
HWY_INLINE T* at(const Rows<T>& rows, Index top, Index left) {
  return rows.data + top * rows.pitch + left;
}

/// The tiles of rows [top, bottom) and one strip of B. Only a single tile may lack its last row.
template <int Height, int Vectors, class T>
HWY_NOINLINE void multiply_tiles(const Panel<T>& panel, Index top, Index bottom, Index left,
                                 const T* a_strip, const T* b_strip) {
  const Index columns = panel.columns - left;
  Tile<Height, Vectors, T> tile(bottom - top, columns, panel.a.stride);
  do {
    tile.start(panel.start.data != nullptr ? at(panel.start, top, left) : nullptr,
               panel.start.pitch);
    const auto run = [&](auto last) YOKE_INLINED {
      const T* a = a_strip;
      const T* b = b_strip;
      // A lone vector takes A straight from memory, which is cheaper with no index in the address.
      if (Vectors == 1 && Height == tile_rows && panel.a.stride == 1 && bottom - top >= Height) {
        for (Index k = panel.depth; k > 0; --k, a += panel.a.step, b += panel.b.step) {
          tile.template step<true>(a, b, last);
        }
        return;
      }
#pragma GCC unroll 4
      for (Index k = panel.depth; k > 0; --k, a += panel.a.step, b += panel.b.step) {
        tile.step(a, b, last);
      }
    };
    if (FirstLanes<Tag<T>>::has_masks && columns < Index{Vectors} * width<T>) {
      run(FirstLanes<Tag<T>>(columns - Index{Vectors - 1} * width<T>));
    } else {
      run(AllLanes<Tag<T>>{});
    }
    tile.end(at(panel.end, top, left), panel.end.pitch, panel.alpha, panel.beta);
    a_strip += Height == tile_rows ? panel.a.strip_stride : Height * panel.a.stride;
  } while ((top += Height) < bottom);
}

template <class T>
HWY_INLINE void prefetch_row(const T* tile, Index bytes) {
  constexpr Index row_bytes = tile_columns<T> * sizeof(T);
#pragma GCC unroll 4
  for (Index line = 0; line < row_bytes; line += cache_line_bytes) {
    prefetch<Cache::l2>(tile, bytes + line);
  }
  prefetch<Cache::l2>(tile, bytes + row_bytes - 1);
}

/// The first `tiles` of a strip, all whole, with B packed. Each tile's k is cut into a phase per
/// row. A phase asks for that row of the next tile's sums and of this tile's end, and for this
/// tile's share of that row of the next strip of A. So the misses are spread thinly behind the
/// arithmetic.
template <bool PackedA, class T>
HWY_NOINLINE void multiply_distant_tiles(const Panel<T>& panel, Index top, const T* a_strip,
                                         Index tiles) {
  constexpr int unroll = 4;
  constexpr bool prefetches_b = HWY_TARGET == HWY_AVX3;
  constexpr Index bytes = sizeof(T);
  constexpr Index b_row_bytes = tile_columns<T> * bytes;
  constexpr Index b_lead_bytes = 1024;
  const Index rounds = panel.depth / (tile_rows * unroll);
  constexpr Index a_step = PackedA ? tile_rows : 1;
  const Index a_stride = PackedA ? 1 : panel.a.stride;
  const Index a_run_bytes = (PackedA ? panel.depth : a_stride) * bytes;
  const Index a_share_bytes = ceil_div(panel.depth * bytes, tiles);
  const Index a_round_bytes = ceil_div(a_share_bytes, larger(rounds, Index{1}));

  for (Index number = 0; number < tiles; ++number) {
    const Index left = number * tile_columns<T>;
    Tile<tile_rows, tile_vectors, T> tile(tile_rows, tile_columns<T>, a_stride);
    const T* start = panel.start.data != nullptr ? at(panel.start, top, left) : nullptr;
    T* end = at(panel.end, top, left);
    tile.start(start, panel.start.pitch);
    const Index next_start =
        number + 1 < tiles ? tile_columns<T> : tile_rows * panel.start.pitch - left;
    const T* a = a_strip;
    const T* b = panel.b.data + number * panel.b.strip_stride;

    for (Index phase = 0; phase < tile_rows; ++phase) {
      if (start != nullptr) prefetch_row(start, (next_start + phase * panel.start.pitch) * bytes);
      if (start != end) prefetch_row(end, phase * panel.end.pitch * bytes);
      Index ahead = panel.a.strip_stride * bytes + phase * a_run_bytes + number * a_share_bytes;
      for (Index round = rounds; round > 0; --round, ahead += a_round_bytes) {
        prefetch<Cache::l2>(a_strip, ahead);
#pragma GCC unroll 4
        for (int u = 0; u < unroll; ++u, a += a_step, b += tile_columns<T>) {
#pragma GCC unroll 4
          for (Index line = 0; prefetches_b && line < b_row_bytes; line += cache_line_bytes) {
            prefetch(b, b_lead_bytes + line);
          }
          tile.step(a, b);
        }
      }
    }
    for (Index k = panel.depth % (tile_rows * unroll); k > 0;
         --k, a += a_step, b += tile_columns<T>) {
      tile.step(a, b);
    }
    tile.end(end, panel.end.pitch, panel.alpha, panel.beta);
  }
}

/// Runs the lowest tile that covers the last rows.
template <int Height, int Vectors, class T>
HWY_INLINE void multiply_last_rows(const Panel<T>& panel, Index top, Index bottom, Index left,
                                   const T* a, const T* b) {
  if constexpr (Height > 2) {
    if (bottom - top <= Height - 2) {
      return multiply_last_rows<Height - 2, Vectors>(panel, top, bottom, left, a, b);
    }
  }
  multiply_tiles<Height, Vectors>(panel, top, bottom, left, a, b);
}

/// One strip of B, which stays in L1, with rows [top, bottom).
template <int Height, int Vectors, class T>
HWY_INLINE void multiply_down(const Panel<T>& panel, Index top, Index bottom, Index left,
                              const T* a, const T* b) {
  const auto tiles = static_cast<Index>(static_cast<std::size_t>(bottom - top) / Height);
  const Index rest = top + tiles * Height;
  if (tiles > 0) multiply_tiles<Height, Vectors>(panel, top, rest, left, a, b);
  if (rest == bottom) return;
  a += tiles * (Height == tile_rows ? panel.a.strip_stride : Height * panel.a.stride);
  multiply_last_rows<Height, Vectors>(panel, rest, bottom, left, a, b);
}

/// Rows [top, bottom), from column `left` on.
template <class T>
HWY_INLINE void multiply_across(const Panel<T>& panel, Index top, Index bottom, Index left,
                                const T* a, const T* b) {
  for (; left < panel.columns; left += tile_columns<T>, b += panel.b.strip_stride) {
    const Index columns = panel.columns - left;
    if (columns <= width<T>) return multiply_down<tile_rows, 1>(panel, top, bottom, left, a, b);
    if constexpr (tile_vectors == 3) {
      if (columns <= 2 * width<T>) {
        return multiply_down<tile_rows, 2>(panel, top, bottom, left, a, b);
      }
      // A tile of one vector is bound by its loads, so a last one joins its neighbour if it can.
      if (columns > 3 * width<T> && columns <= 4 * width<T> &&
          panel.b.strip_stride == tile_columns<T> &&
          panel.a.strip_stride == tile_rows * panel.a.stride) {
        return multiply_down<6, 4>(panel, top, bottom, left, a, b);
      }
    }
    multiply_down<tile_rows, tile_vectors>(panel, top, bottom, left, a, b);
  }
}

}  // namespace

template <class T>
void multiply_nearby(const Panel<T>& panel) {
  multiply_across(panel, 0, panel.rows, 0, panel.a.data, panel.b.data);
}

template <class T>
void multiply_distant(const Panel<T>& panel) {
  const bool packed_a = panel.a.stride == 1 && panel.a.step == tile_rows;
  const Index tiles = packed_a || panel.a.step == 1 ? panel.columns / tile_columns<T> : 0;
  const T* a = panel.a.data;
  for (Index top = 0; top < panel.rows; top += tile_rows, a += panel.a.strip_stride) {
    const Index bottom = smaller(top + tile_rows, panel.rows);
    const Index whole = bottom - top == tile_rows ? tiles : 0;
    if (whole > 0) {
      (packed_a ? multiply_distant_tiles<true, T> : multiply_distant_tiles<false, T>)(panel, top, a,
                                                                                      whole);
    }
    multiply_across(panel, top, bottom, whole * tile_columns<T>, a,
                    panel.b.data + whole * panel.b.strip_stride);
  }
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(multiply_nearby)
YOKE_DETAIL_INSTANTIATE_FOR_REALS(multiply_distant)

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

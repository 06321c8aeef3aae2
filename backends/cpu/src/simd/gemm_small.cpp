// GEMM's entry, and the small products where planning and packing would cost more than the
// arithmetic. A is always read where it lies. A tiny B is held in registers. Any other is read
// where it lies if its rows are dense and close together, and else packed in scratch.

#include <array>
#include <cstdlib>
#include <utility>

#include "../gemm/product.hpp"
#include "kernels.hpp"
#include "yoke/backends/scratch.hpp"
// Last:
#include "gemm.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

/// The most rows and columns of a tiny B.
constexpr int most_tiny_side = 8;

/// B has `Depth` rows of at most `Lanes` columns. The rows of all three matrices are dense.
template <int Depth, int Lanes, bool Whole, class T>
HWY_NOINLINE void multiply_tiny(const ProductJob<T>& job, bool prefetches) {
  using D = hn::CappedTag<T, Lanes>;
  constexpr D d;
  constexpr int lanes = hn::MaxLanes(d);
  constexpr int vectors = Lanes / lanes;
  const Epilogue<T> epilogue(job);
  const auto alpha = hn::Set(d, epilogue.alpha);
  const auto beta = hn::Set(d, epilogue.beta);
  const Index columns = job.c.columns;
  const auto present = [&](int v) YOKE_INLINED {
    if constexpr (Whole) {
      return AllLanes<D>{};
    } else {
      return FirstLanes<D>(columns - Index{v} * lanes);
    }
  };
  const Batch batch = job.batch;
  const Index rows = job.c.rows;
  const Index a_pitch = job.a.row_stride;
  const Index b_pitch = job.b.row_stride;
  const Index c_pitch = job.c.row_stride;

  const auto each_member = [&](const auto& write) YOKE_INLINED {
    const T* a = job.a.data;
    const T* b = job.b.data;
    T* c = job.c.data;
    for (Index left = batch.count; left > 0;
         --left, a += batch.a_stride, b += batch.b_stride, c += batch.c_stride) {
      if (prefetches) {
#pragma GCC unroll 8
        for (Index line = 0; line < Index{sizeof(T) * Depth * Lanes}; line += cache_line_bytes) {
          prefetch(a, stream_lead_bytes + line);
          prefetch(b, stream_lead_bytes + line);
          prefetch(c, stream_lead_bytes + line);
        }
      }
      hn::Vec<D> b_values[Depth][vectors];
#pragma GCC unroll 32
      for (int i = 0; i < Depth * vectors; ++i) {
        b_values[i / vectors][i % vectors] =
            present(i % vectors).load(b + i / vectors * b_pitch + i % vectors * lanes);
      }
      const T* a_row = a;
      T* c_row = c;
#pragma GCC unroll 1
      for (Index row = rows; row > 0; --row, a_row += a_pitch, c_row += c_pitch) {
#pragma GCC unroll 4
        for (int v = 0; v < vectors; ++v) {
          auto sum = hn::Zero(d);
#pragma GCC unroll 8
          for (int k = 0; k < Depth; ++k) sum = fused(hn::Set(d, a_row[k]), b_values[k][v], sum);
          write(sum, c_row + v * lanes, present(v));
        }
      }
    }
  };
  if (epilogue.beta != 0) {
    each_member([&](auto sum, T* c, auto some) YOKE_INLINED {
      some.store(fused(alpha, sum, hn::Mul(beta, some.load(c))), c);
    });
  } else {
    each_member([&](auto sum, T* c, auto some)
                    YOKE_INLINED { some.store(hn::Mul(alpha, sum), c); });
  }
}

/// Only square members that fill their vectors, the commonest, have kernels without masks.
template <int Lanes, class T, int... Depths>
auto tiny_kernel(Index depth, Index columns, std::integer_sequence<int, Depths...>) {
  static constexpr std::array kernels{multiply_tiny<Depths + 1, Lanes, false, T>...};
  return depth == Lanes && columns == Lanes ? multiply_tiny<Lanes, Lanes, true, T>
                                            : kernels[depth - 1];
}

template <class T>
void multiply_tiny_batch(const ProductJob<T>& job, Residency residency) {
  constexpr std::make_integer_sequence<int, most_tiny_side> depths;
  const Matrix<T>& c = job.c;
  const auto kernel = c.columns <= most_tiny_side / 2
                          ? tiny_kernel<most_tiny_side / 2, T>(job.b.rows, c.columns, depths)
                          : tiny_kernel<most_tiny_side, T>(job.b.rows, c.columns, depths);
  const Index size = c.rows * c.columns;
  const bool dense = c.row_stride == c.columns && job.batch.c_stride == size;
  if (!can_bypass_caches || !residency.beyond_all_caches || !dense || c.rows > most_tiny_side ||
      job.beta.get() != 0) {
    return kernel(job, residency.prefetches);
  }
  // Only whole lines may bypass the caches, so a few members at a time are gathered in L1.
  constexpr Index line = cache_line_bytes / sizeof(T);
  alignas(cache_line_bytes) T gathered[line * most_tiny_side * most_tiny_side];
  const Index at_once = size > line ? line : 2 * line;
  for (Index first = 0; first < job.batch.count; first += at_once) {
    ProductJob<T> part = job.members(first, smaller(at_once, job.batch.count - first));
    auto* const target = reinterpret_cast<std::byte*>(std::exchange(part.c.data, gathered));
    kernel(part, residency.prefetches);
    copy_past_caches(reinterpret_cast<const std::byte*>(gathered), target,
                     part.batch.count * size * Index{sizeof(T)}, false);
  }
  hwy::FlushStream();
}

template <class T>
HWY_NOINLINE void multiply_packed(Panel<T>& panel, const Matrix<const T>& b) {
  constexpr Index strip_width = tile_columns<T>;
  constexpr Index buffer_size = (24 << 10) / sizeof(T);  // Stays in L1.
  static_assert(buffer_size >= most_small_side * strip_width);

  const Index most_columns =
      b.columns <= strip_width ? strip_width : buffer_size / strip_width / b.rows * strip_width;
  NearScratch<T> memory(smaller(most_columns, round_up(b.columns, strip_width)) * b.rows);
  T* const buffer = memory.data();
  T* const c = panel.end.data;
  panel.b = Strips<T>::packed(buffer, strip_width, b.rows);
  for (Index left = 0; left < b.columns; left += most_columns) {
    panel.columns = smaller(most_columns, b.columns - left);
    panel.end.data = c + left;
    pack_b(b.block(0, left, b.rows, panel.columns), buffer, panel.b.strip_stride);
    multiply_nearby(panel);
  }
}

/// The last column of C alone, for an A whose columns are dense. The SIMD lanes are rows.
template <class T>
HWY_NOINLINE void multiply_last_column(const Panel<T>& panel, const Matrix<const T>& b) {
  constexpr int vectors = 2;
  const Epilogue<T> epilogue{{panel.alpha}, {panel.beta}};
  for (Index top = 0; top < panel.rows; top += Index{vectors} * width<T>) {
    const Index rows = smaller(panel.rows - top, Index{vectors} * width<T>);
    const FirstLanes<Tag<T>> present[vectors] = {FirstLanes<Tag<T>>(rows),
                                                 FirstLanes<Tag<T>>(rows - width<T>)};
    Vector<T> sums[vectors] = {splat(T{0}), splat(T{0})};
    for (Index k = 0; k < b.rows; ++k) {
      const T* a = panel.a.data + k * panel.a.step + top;
      const Vector<T> factor = splat(*b.at(k, b.columns - 1));
      for (int v = 0; v < vectors; ++v) {
        sums[v] = fused(present[v].load(a + v * width<T>), factor, sums[v]);
      }
    }
    alignas(cache_line_bytes) T raw[vectors * width<T>];
    for (int v = 0; v < vectors; ++v) store(sums[v], raw + v * width<T>);
    T* c = panel.end.data + top * panel.end.pitch + b.columns - 1;
    for (Index i = 0; i < rows; ++i, c += panel.end.pitch) *c = epilogue(raw[i], c);
  }
}

template <class T>
HWY_INLINE void multiply_in_tiles(T alpha, const Matrix<const T>& a, Matrix<const T> b, T beta,
                                  const Matrix<T>& c) {
  Panel<T> panel{c.rows,
                 c.columns,
                 b.rows,
                 Strips<T>::of_columns(a.transposed(), tile_rows),
                 {b.data, tile_columns<T>, 1, b.row_stride},
                 {},
                 {c.data, c.row_stride},
                 alpha,
                 beta};
  if constexpr (FirstLanes<Tag<T>>::is_free) {
    // In a tile, that column would cost as much as a whole vector of them.
    if (a.row_stride == 1 && c.columns % width<T> == 1) {
      multiply_last_column(panel, b);
      panel.columns = --b.columns;
    }
  }
  const bool readable =
      b.column_stride == 1 && (FirstLanes<Tag<T>>::has_masks || b.columns % width<T> == 0);
  // Rows that lie far apart may share a few sets of L1, and would then not stay there.
  constexpr Index most_compact_bytes = 128 << 10;
  const bool compact = b.rows * std::abs(b.row_stride) * Index{sizeof(T)} <= most_compact_bytes;
  if (readable && (compact || c.rows <= 2 * tile_rows)) return multiply_nearby(panel);
  multiply_packed(panel, b);
}

template <class T>
void multiply_small(const ProductJob<T>& job, Residency residency) {
  if constexpr (width<T> > 1) {
    if (larger(job.b.rows, job.b.columns) <= most_tiny_side && job.a.column_stride == 1 &&
        job.b.column_stride == 1) {
      return multiply_tiny_batch(job, residency);
    }
  }
  const Epilogue<T> epilogue(job);
  for (Index number = 0; number < job.batch.count; ++number) {
    const ProductJob<T> member = job.members(number);
    multiply_in_tiles(epilogue.alpha, member.a, member.b, epilogue.beta, member.c);
  }
}

template <class T>
constexpr TileKernels<T> tile_kernels{
    {tile_rows, tile_columns<T>, width<T>, sizeof(T), FirstLanes<Tag<T>>::has_masks},
    pack_a<T>,
    pack_b<T>,
    multiply_nearby<T>,
    multiply_distant<T>,
    multiply_small<T>};

}  // namespace

template <class T, class In, class Out>
void execute(Backend& backend, const ProductJob<T, In, Out>& job) {
  if constexpr (Real<In>) {
    constexpr Index most_side = 48;  // Not worth a team on any CPU.
    KeptFloatState state;
    const auto [alpha, beta] = Epilogue<T>(job);
    if (state.has_default_mode() && alpha != 0 && job.batch.count == 1 &&
        larger(larger(job.c.rows, job.c.columns), job.b.rows) <= most_side) {
      if (job.c.column_stride == 1) return multiply_in_tiles(alpha, job.a, job.b, beta, job.c);
      if (job.c.row_stride == 1) {
        return multiply_in_tiles(alpha, job.b.transposed(), job.a.transposed(), beta,
                                 job.c.transposed());
      }
    }
  }
  multiply(backend, job.by_rows(), tile_kernels<T>);
}

YOKE_DETAIL_FOR_EACH_PRODUCT(YOKE_DETAIL_INSTANTIATE_KERNEL)

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

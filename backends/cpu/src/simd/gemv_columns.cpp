// The SIMD lanes are rows of the matrix. A pass down them takes 8 evenly spaced columns of a leaf,
// which make a subtree: one lane of the tree in a whole leaf, and several lanes in a shorter one.
// Making the passes in bit-reversed order turns folding by halves into pairwise combining, so a
// stack of one band per level is all that must be kept.

#include <array>
#include <bit>

#include "gemv_sums.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

constexpr int pass_columns = tree_rows;

/// Stands for the columns that a pass lacks.
template <class T>
alignas(cache_line_bytes) constinit T zeros[most_band_rows<T>] = {};

template <class T>
struct Stack {
  T* bottom;
  T* top;  ///< The first free level.
  Index pitch;
};

/// Eight columns, and their elements of x.
template <class T>
struct Pass {
  const T* columns[pass_columns];
  Vector<T> factors[pass_columns];

  /// Folds lanes `First`, `First + Stride` and so on, of the `Lanes` lanes that the pass holds.
  template <int Lanes, int First = 0, int Stride = 1, class Present>
  HWY_INLINE Vector<T> sum(Index row, const Present& present) const {
    if constexpr (Stride < Lanes) {
      const Vector<T> left = sum<Lanes, First, 2 * Stride>(row, present);
      return hn::Add(left, sum<Lanes, First + Stride, 2 * Stride>(row, present));
    } else {
      Vector<T> lane = hn::Mul(present.load(columns[First] + row), factors[First]);
#pragma GCC unroll 8
      for (int i = First + Lanes; i < pass_columns; i += Lanes) {
        lane = fused(present.load(columns[i] + row), factors[i], lane);
      }
      return lane;
    }
  }
};

/// Sums a pass, adds the stack's levels from below `top` down to `result`, and stores there.
template <int Lanes, class T>
HWY_INLINE void run_pass(const Pass<T>& pass, Index rows, T* result, const T* top, Index pitch) {
  constexpr int unroll = 2;
  const auto sum_rows = [&]<int Count>(Index row, Vector<T>(&&sums)[Count]) YOKE_INLINED {
    for (const T* level = top + row; level != result + row;) {
      level -= pitch;
#pragma GCC unroll 2
      for (int u = 0; u < Count; ++u) sums[u] = hn::Add(load(level + u * width<T>), sums[u]);
    }
#pragma GCC unroll 2
    for (int u = 0; u < Count; ++u) store(sums[u], result + row + u * width<T>);
  };
  constexpr AllLanes<Tag<T>> all;
  Index row = 0;
  for (; row + unroll * width<T> <= rows; row += unroll * width<T>) {
    sum_rows(row,
             {pass.template sum<Lanes>(row, all), pass.template sum<Lanes>(row + width<T>, all)});
  }
#pragma GCC unroll 1
  for (; row < rows; row += width<T>) {
    sum_rows(row, {pass.template sum<Lanes>(row, FirstLanes<Tag<T>>(rows - row))});
  }
}

/// Pushes a leaf whose passes each hold `Lanes` lanes of the tree. `before` leaves came before it.
template <int Lanes, class T>
HWY_NOINLINE void push_leaf(const Matrix<const T>& leaf, const T* x, Stack<T>& stack, Index before,
                            bool last) {
  const T* const data = leaf.data;
  const Index rows = leaf.rows;
  const Index columns = leaf.columns;
  const Index stride = leaf.column_stride;
  const auto passes = static_cast<Index>(
      std::bit_ceil(static_cast<std::uint64_t>(ceil_div(columns, pass_columns))));
  const int unused_bits =
      std::countr_zero(unsigned{tree_lanes}) - std::countr_zero(static_cast<std::uint64_t>(passes));
  const Index pitch = stack.pitch;
  T* top = stack.top;
  for (Index number = 0; number < passes; ++number) {
    const Index first = reversed_lanes[number] >> unused_bits;
    Pass<T> pass{};
    const bool whole = first + (pass_columns - 1) * passes < columns;
    const auto take = [&](auto is_present) YOKE_INLINED {
#pragma GCC unroll 8
      for (int i = 0; i < pass_columns; ++i) {
        const Index column = first + i * passes;
        pass.columns[i] = is_present(column) ? data + column * stride : zeros<T>;
        pass.factors[i] = splat(*(is_present(column) ? x + column : zeros<T>));
      }
    };
    whole ? take([](Index) { return true; }) : take([&](Index column) { return column < columns; });

    // The result takes in the finished subtrees to its left, and replaces the lowest of them. The
    // last of all leaves nothing waiting.
    const auto done = static_cast<std::uint64_t>(before * passes + number);
    T* const result =
        last && number + 1 == passes ? stack.bottom : top - std::countr_one(done) * pitch;
    run_pass<Lanes>(pass, rows, result, top, pitch);
    top = result + pitch;
  }
  stack.top = top;
}

/// `Vectors` vectors of rows, whose sums stay in registers.
template <int Vectors, class T>
struct ShortColumns {
  using Sums = std::array<Vector<T>, Vectors>;

  const T* data;
  Index stride;
  Index columns;
  const T* x;
  FirstLanes<Tag<T>> last;

  /// Folds the columns `first`, `first + Stride` and so on. There are at most `Lanes` in all, and
  /// more than half as many.
  template <int Lanes, int Stride = 1>
  HWY_INLINE Sums fold(Index first) const {
    if constexpr (Stride == Lanes) {
      Sums products;
      const T* column = data + first * stride;
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v, column += width<T>) {
        products[v] = hn::Mul(v + 1 < Vectors ? load(column) : last.load(column), splat(x[first]));
      }
      return products;
    } else {
      Sums sums = fold<Lanes, 2 * Stride>(first);
      if (2 * Stride == Lanes && first + Stride >= columns) return sums;
      const Sums right = fold<Lanes, 2 * Stride>(first + Stride);
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v) sums[v] = hn::Add(sums[v], right[v]);
      return sums;
    }
  }
};

/// For so few columns, setting up the passes would take longer than they do.
template <int Lanes, class T>
HWY_NOINLINE void sum_few_columns(const Matrix<const T>& a, const T* x, T* sums) {
  const auto sum_rows = [&]<int Vectors>(std::integral_constant<int, Vectors>,
                                         Index row) YOKE_INLINED {
    const FirstLanes<Tag<T>> last(a.rows - row - (Vectors - 1) * width<T>);
    const ShortColumns<Vectors, T> part{a.data + row, a.column_stride, a.columns, x, last};
    const auto found = part.template fold<Lanes>(0);
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) store(found[v], sums + row + v * width<T>);
  };
  Index row = 0;
  for (; row + width<T> < a.rows; row += 2 * width<T>)
    sum_rows(std::integral_constant<int, 2>(), row);
  if (row < a.rows) sum_rows(std::integral_constant<int, 1>(), row);
}

}  // namespace

template <class T>
void sum_by_columns(const Matrix<const T>& a, const T* x, T* memory) {
  if constexpr (FirstLanes<Tag<T>>::is_free) {
    if (a.rows <= 8 * width<T> && a.columns > 8 && a.columns <= 64) {
      const auto sum = a.columns <= 16   ? sum_few_columns<16, T>
                       : a.columns <= 32 ? sum_few_columns<32, T>
                                         : sum_few_columns<64, T>;
      return sum(a, x, memory);
    }
  }
  Stack<T> stack{memory, memory, level_pitch<T>(a.rows)};
  for (Index first = 0; first < a.columns; first += leaf_size) {
    const Index count = smaller(Index{leaf_size}, a.columns - first);
    const auto push = count <= tree_lanes              ? push_leaf<8, T>
                      : count <= Index{2} * tree_lanes ? push_leaf<4, T>
                      : count <= Index{4} * tree_lanes ? push_leaf<2, T>
                                                       : push_leaf<1, T>;
    push(a.block(0, first, a.rows, count), x + first, stack, first / leaf_size,
         first + count == a.columns);
  }
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(sum_by_columns)

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

// The leaves of rows that neighbour each other in memory, with no transposing: the SIMD lanes are a
// band's rows.
//
// Columns 128 apart belong to one lane of the tree. Which lane depends on where a row's leaves
// start, but folding by halves gives the same for any rotation of the lanes. So a window of 1,024
// columns takes 128 passes down the band, of 8 columns each. In each row, those before the start of
// a leaf finish a lane that the last window carried over, and the others begin the next. Passes
// come in bit-reversed order, which turns the fold into pairwise combining on a short stack.
//
// A row's last leaf may end in the next row, so the columns go on into that.

#include "crossed_totals.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "../hardware.hpp"
#include "gemv_sums.hpp"
#include "yoke/backends/scratch.hpp"
#include "yoke/cpu/team.hpp"
// Last:
#include "vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace yoke::detail::cpu::YOKE_ISA {
namespace {

template <class R, class V>
HWY_INLINE V combine_lanes(V a, V b) {
  using T = typename R::Element;
  if constexpr (std::is_same_v<R, ArgmaxAbsOf<T>>) {
    const hn::RebindToSigned<Tag<T>> keys;  // As an integer, a NaN is the largest magnitude.
    return hn::BitCast(Tag<T>{}, hn::Max(hn::BitCast(keys, a), hn::BitCast(keys, b)));
  } else {
    return hn::Add(a, b);
  }
}

template <class R, class V>
HWY_INLINE V take_terms(V lanes, V x, V y) {
  using T = typename R::Element;
  if constexpr (R::reads_y) {
    return fused(x, y, lanes);
  } else if constexpr (std::is_same_v<R, Norm2Of<T>>) {
    const auto small = hn::And(hn::Lt(hn::Abs(x), splat(R::tiny)), hn::Ne(x, splat(T{0})));
    x = hn::Or(x, hn::VecFromMask(Tag<T>{}, small));
    return fused(x, x, lanes);
  } else {
    return combine_lanes<R>(lanes, std::is_same_v<R, SumOf<T>> ? x : hn::Abs(x));
  }
}

/// The columns of one lane of the tree in one window.
template <class T>
struct LaneColumns {
  const T* of[2][tree_rows];
  Index rows[tree_rows];  ///< How many may be read.
};

/// What a pass has for each row of the band.
template <class T>
struct LanePass {
  Index rows;
  Index pitch;
  T first_column;
  const T* phases;  ///< Where in a window the row's leaves start.
  T* carried;
  T* result;  ///< The level of the stack that it writes. It takes in those from there to `top`.
  const T* top;
};

template <class R, class T>
HWY_NOINLINE void take_lane_columns(const LanePass<T> pass, const LaneColumns<T>& columns,
                                    const LaneColumns<T>& next) {
  const auto take_rows = [&](Index row, const auto& load_column) YOKE_INLINED {
    const auto before = hn::Ceil(hn::Mul(hn::Sub(load(pass.phases + row), splat(pass.first_column)),
                                         splat(T{1} / tree_lanes)));
    Vector<T> lane = load(pass.carried + row);
    Vector<T> done = lane;
#pragma GCC unroll 9
    for (int i = 0; i <= tree_rows; ++i) {
      const auto starts = hn::Eq(before, splat(static_cast<T>(i)));
      done = hn::IfThenElse(starts, lane, done);
      lane = hn::IfThenZeroElse(starts, lane);
      if (i < tree_rows)
        lane = take_terms<R>(lane, load_column(0, i), load_column(R::reads_y ? 1 : 0, i));
    }
    store(lane, pass.carried + row);
    for (const T* level = pass.top; level != pass.result;) {
      level -= pass.pitch;
      done = combine_lanes<R>(load(level + row), done);
    }
    store(done, pass.result + row);
  };
  constexpr Index line = cache_line_bytes / sizeof(T);
  const Index whole = *std::min_element(columns.rows, columns.rows + tree_rows);
  for (Index top = 0; top < pass.rows; top += line) {
    for (int i = 0; i < (R::reads_y ? 2 : 1) * tree_rows; ++i) {
      prefetch<Cache::l2>(next.of[i / tree_rows][i % tree_rows] + top);
    }
    const Index bottom = smaller(top + line, pass.rows);
#pragma GCC unroll 1
    for (Index row = top; row < bottom; row += width<T>) {
      if (row + width<T> <= whole) {
        take_rows(row, [&](int operand, int i)
                           YOKE_INLINED { return load(columns.of[operand][i] + row); });
      } else {
        take_rows(row, [&](int operand, int i) YOKE_INLINED {
          return load_first(columns.of[operand][i] + row, columns.rows[i] - row);
        });
      }
    }
  }
}

template <class T>
class CrossedTotals {
 public:
  CrossedTotals(const ReductionJob<T>& job, int dimension, T* totals)
      : data_{job.x, job.y},
        totals_(totals),
        height_(job.nest.extents[dimension]),
        planes_(some_loops(job.nest, 0, dimension)),
        row_(some_loops(job.nest, dimension + 1, job.nest.rank)) {
    with_reduction<T>(job.reduction, [&]<class R>(R) {
      if constexpr (has_fixed_order<R>) take_ = take_lane_columns<R>;
    });
    // The lanes that are carried over take half of the second-level cache.
    const Index most_rows = larger(assumed_caches().l2 / 2 / (tree_lanes * Index{sizeof(T)}), line);
    band_rows_ = round_up(ceil_div(height_, ceil_div(height_, most_rows)), line);
    pitch_ = band_rows_ + line;
  }

  void operator()(Member member) const {
    const Scratch<T> memory((2 + stack_levels + tree_lanes) * pitch_);
    std::fill_n(memory.data(), (2 + stack_levels + tree_lanes) * pitch_, T{0});
    const Index bands = ceil_div(height_, band_rows_);
    const Index windows = ceil_div(row_.size, leaf_size);
    const Share mine = member.share(planes_.size * bands * windows);
    for (Index at = mine.begin; at < mine.end;) {
      const Index number = at / windows;
      const Index top = number % bands * band_rows_;
      const Share part{at % windows, smaller(mine.end - number * windows, windows)};
      take_band({number / bands, top, smaller(band_rows_, height_ - top)}, part, memory.data());
      at += part.size();
    }
  }

 private:
  static constexpr Index line = cache_line_bytes / sizeof(T);
  static constexpr int stack_levels = std::bit_width(unsigned{tree_lanes});

  struct Band {
    Index plane;
    Index top;
    Index rows;
  };

  /// Takes the leaves that start in some windows of a band.
  void take_band(Band band, Share windows, T* memory) const {
    const T* const zeros = memory;
    T* const phases = memory + pitch_;
    T* const stack = phases + pitch_;
    T* const carried = stack + stack_levels * pitch_;
    const Index length = row_.size;
    const auto start_of = [&](Index row) {
      return (band.plane * height_ + band.top + row) * length;
    };
    const auto phase_of = [&](Index row) { return -start_of(row) & (leaf_size - 1); };
    Index end = 0;
    for (Index row = 0; row < band.rows; ++row) {
      phases[row] = static_cast<T>(phase_of(row));
      end = larger(end,
                   round_up(start_of(row) + smaller(windows.end * leaf_size, length), leaf_size) -
                       start_of(row));
    }

    const LoopNest<2>::Offsets plane = planes_.offsets(band.plane);
    const auto columns_from = [&](Index column) {
      LaneColumns<T> columns;
      for (int i = 0; i < tree_rows; ++i, column += tree_lanes) {
        const Index below = column < length || column >= end ? 0 : 1;
        const LoopNest<2>::Offsets at = row_.offsets(column < end ? column - below * length : 0);
        for (int operand = 0; operand < 2; ++operand) {
          columns.of[operand][i] =
              column < end ? data_[operand] + plane.of[operand] + at.of[operand] + band.top + below
                           : zeros;
        }
        columns.rows[i] = smaller(band.rows, height_ - band.top - below);
      }
      return columns;
    };

    LaneColumns<T> next = columns_from(windows.begin * leaf_size);
    for (Index window = windows.begin; window <= windows.end; ++window) {
      T* top = stack;
      for (unsigned number = 0; number < tree_lanes; ++number) {
        const LaneColumns<T> columns = next;
        next = columns_from((window + (number + 1) / tree_lanes) * leaf_size +
                            reversed_lanes[(number + 1) % tree_lanes]);
        T* const result = top - std::countr_one(number) * pitch_;
        take_({band.rows, pitch_, static_cast<T>(reversed_lanes[number]), phases,
               carried + number * pitch_, result, top},
              columns, next);
        top = result + pitch_;
      }
      for (Index row = 0; row < band.rows && window > windows.begin; ++row) {
        const Index column = (window - 1) * leaf_size + phase_of(row);
        if (column >= length) continue;
        const bool is_cut = band.top + row + 1 == height_ && column + leaf_size > length;
        totals_[(start_of(row) + column) / leaf_size] =
            is_cut ? std::numeric_limits<T>::quiet_NaN() : stack[row];
      }
    }
  }

  const T* data_[2];
  T* totals_;
  Index height_;
  LoopNest<2> planes_;
  LoopNest<2> row_;
  Index band_rows_;
  Index pitch_;
  void (*take_)(LanePass<T>, const LaneColumns<T>&, const LaneColumns<T>&) = nullptr;
};

}  // namespace

template <class T>
void total_crossed_leaves(const ReductionJob<T>& job, Crossing crossing, int threads, T* totals) {
  run_team(threads, CrossedTotals<T>(job, crossing.dimension, totals));
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(total_crossed_leaves)

}  // namespace yoke::detail::cpu::YOKE_ISA
HWY_AFTER_NAMESPACE();

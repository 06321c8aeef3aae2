#pragma once

// What the built-in reductions compute, for every backend. Each is a reducer with two additions:
// `take` adds a term to a lane, and `finish` turns the tree's total into the result.

#include <cstdint>

#include "yoke/backends/operands.hpp"
#include "yoke/core/reducers.hpp"

namespace yoke::detail {

enum class Reduction : std::uint8_t {
  sum,
  dot,
  norm1,
  norm2,
  norm_max,
  minimum,
  maximum,
  argmax_abs,
};

constexpr const char* name_of(Reduction reduction) {
  switch (reduction) {
    case Reduction::sum: return "sum";
    case Reduction::dot: return "dot";
    case Reduction::norm1: return "norm1";
    case Reduction::norm2: return "norm2";
    case Reduction::norm_max: return "norm_max";
    case Reduction::minimum: return "minimum";
    case Reduction::maximum: return "maximum";
    case Reduction::argmax_abs: return "argmax_abs";
  }
  return "reduction";
}

/// Extremes are the same in any order, so they may follow memory.
constexpr bool has_any_order(Reduction reduction) {
  return reduction == Reduction::norm_max || reduction == Reduction::minimum ||
         reduction == Reduction::maximum;
}

/// The loop nest's operands are x and y. Only `dot` reads y, which otherwise repeats x.
template <class T>
struct ReductionJob {
  Reduction reduction;
  bool to_caller;  ///< The result is a host variable, to be written before the kernel call returns.
  bool plain;      ///< If set, the loop nest is contiguous.
  const T* x;
  const T* y;
  LoopNest<2> nest;
  void* result;  ///< An Index for `argmax_abs`, else a T.
};

/// Each line of x gives an element of `out`, as its `sum` would. The loop nest goes over the lines
/// in the order of x's memory, and its operands are `out` and the lines' first terms.
template <class T>
struct AxisSumJob {
  const T* x;
  T* out;
  Index length;  ///< Of a line. At least 1.
  Index stride;  ///< Along it.
  LoopNest<2> nest;

  /// Whether the next line is closer in memory than a line's own next term.
  bool lies_across() const {
    const Index step = nest.inner_stride(1);
    return nest.size > 1 && larger(step, -step) < larger(stride, -stride);
  }
};

/// The defaults: one input, and a total that is the result.
template <class T, class Reducer>
struct PlainReduction : Reducer {
  using Element = T;
  static constexpr bool reads_y = false;

  YOKE_FUNCTION static T finish(T total) { return total; }
};

template <class T>
struct SumOf : PlainReduction<T, Sum<T>> {
  YOKE_FUNCTION static T take(T lane, T x, T, Index) { return lane + x; }
};

template <class T>
struct DotOf : PlainReduction<T, Sum<T>> {
  static constexpr bool reads_y = true;

  YOKE_FUNCTION static T take(T lane, T x, T y, Index) { return yoke::fma(x, y, lane); }

  /// A product that underflows can leave −0 in a lane. Turning a total of −0 into +0 lets a
  /// backend pad with zeros, or skip empty lanes, and keep the same bits.
  YOKE_FUNCTION static T finish(T total) { return total + T{0}; }
};

template <class T>
struct Norm1Of : PlainReduction<T, Sum<T>> {
  YOKE_FUNCTION static T take(T lane, T x, T, Index) { return lane + magnitude(x); }
};

template <class T>
struct NormMaxOf : PlainReduction<T, Max<T>> {
  YOKE_FUNCTION static T identity() { return 0; }
  YOKE_FUNCTION static T combine(T a, T b) { return (b > a) | is_nan(b) ? b : a; }
  YOKE_FUNCTION static T take(T lane, T x, T, Index) { return combine(lane, magnitude(x)); }
};

template <class T>
struct MinimumOf : PlainReduction<T, Min<T>> {
  YOKE_FUNCTION static T take(T lane, T x, T, Index) { return Min<T>::combine(lane, x); }
};

template <class T>
struct MaximumOf : PlainReduction<T, Max<T>> {
  YOKE_FUNCTION static T take(T lane, T x, T, Index) { return Max<T>::combine(lane, x); }
};

template <class T>
struct ArgmaxAbsOf : PlainReduction<T, MaxLocated<T>> {
  /// A lane meets its terms in ascending order, so it keeps what it has on a tie.
  YOKE_FUNCTION static Located<T> take(Located<T> lane, T x, T, Index index) {
    const bool wins = !(magnitude(x) <= lane.value) & !is_nan(lane.value);
    return {wins ? magnitude(x) : lane.value, wins ? index : lane.index};
  }

  YOKE_FUNCTION static Index finish(Located<T> total) {
    return total.index == nowhere ? -1 : total.index;
  }
};

/// Blue's method: squares go to one of three sums by size, and the outer two are scaled by powers
/// of two. No square underflows, and 2^47 of them cannot overflow.
template <class T>
struct Norm2Of {
  using Element = T;
  static constexpr bool reads_y = false;

  static constexpr T tiny = static_cast<T>(sizeof(T) == 4 ? 0x1p-63 : 0x1p-511);
  static constexpr T huge = static_cast<T>(sizeof(T) == 4 ? 0x1p40 : 0x1p480);
  static constexpr T grow = static_cast<T>(sizeof(T) == 4 ? 0x1p86 : 0x1p563);
  static constexpr T shrink = static_cast<T>(sizeof(T) == 4 ? 0x1p-88 : 0x1p-544);

  struct Value {
    T small;   ///< Of (grow·x)² where |x| < tiny.
    T medium;  ///< Of x², NaN included.
    T large;   ///< Of (shrink·x)² where |x| > huge.
  };

  YOKE_FUNCTION static Value identity() { return {0, 0, 0}; }

  YOKE_FUNCTION static Value combine(Value a, Value b) {
    return {a.small + b.small, a.medium + b.medium, a.large + b.large};
  }

  YOKE_FUNCTION static Value take(Value lane, T x, T, Index) {
    if (magnitude(x) > huge) {
      lane.large = yoke::fma(x * shrink, x * shrink, lane.large);
    } else if (magnitude(x) < tiny) {
      lane.small = yoke::fma(x * grow, x * grow, lane.small);
    } else {
      lane.medium = yoke::fma(x, x, lane.medium);
    }
    return lane;
  }

  YOKE_FUNCTION static T finish(Value total) {
    if (total.large > 0) return root(total.large + total.medium * shrink * shrink) / shrink;
    if (total.medium == 0) return root(total.small) / grow;
    return root(total.medium + total.small / grow / grow);
  }

 private:
  YOKE_FUNCTION static float root(float value) { return __builtin_sqrtf(value); }
  YOKE_FUNCTION static double root(double value) { return __builtin_sqrt(value); }
};

template <class R>
using ResultOf = decltype(R::finish(R::identity()));

/// Calls `run` with the definition of `reduction`.
template <class T, class Run>
void with_reduction(Reduction reduction, const Run& run) {
  switch (reduction) {
    case Reduction::sum: return run(SumOf<T>{});
    case Reduction::dot: return run(DotOf<T>{});
    case Reduction::norm1: return run(Norm1Of<T>{});
    case Reduction::norm2: return run(Norm2Of<T>{});
    case Reduction::norm_max: return run(NormMaxOf<T>{});
    case Reduction::minimum: return run(MinimumOf<T>{});
    case Reduction::maximum: return run(MaximumOf<T>{});
    case Reduction::argmax_abs: return run(ArgmaxAbsOf<T>{});
  }
}

}  // namespace yoke::detail

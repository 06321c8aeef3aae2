#pragma once

// What the element-wise operations compute, for every backend.

#include <cstdint>

#include "yoke/backends/operands.hpp"

namespace yoke::detail {

enum class Formula : std::uint8_t {
  fill,      ///< z = a
  copy_y,    ///< z = y
  scale_x,   ///< z = a·x
  scale_y,   ///< z = b·y
  add,       ///< z = x + y
  multiply,  ///< z = x·y
  triad,     ///< z = fma(a, x, y)
  axpby,     ///< z = fma(a, x, b·y)
};

/// The loop nest's operands are x, y and z. An input that the formula lacks repeats z.
template <class T>
struct ElementwiseJob {
  Formula formula;
  bool plain;  ///< If set, the loop nest is contiguous and neither scalar is in memory.
  Scalar<T> a;
  Scalar<T> b;
  const T* x;
  const T* y;
  T* z;
  LoopNest<3> nest;
};

/// A formula with its scalars.
template <class T, Formula F>
struct Expression {
  static constexpr Formula formula = F;
  static constexpr bool reads_x =
      F != Formula::fill && F != Formula::copy_y && F != Formula::scale_y;
  static constexpr bool reads_y = F != Formula::fill && F != Formula::scale_x;

  T a;
  T b;

  YOKE_FUNCTION T operator()(T x, T y) const {
    switch (F) {
      case Formula::fill: return a;
      case Formula::copy_y: return y;
      case Formula::scale_x: return a * x;
      case Formula::scale_y: return b * y;
      case Formula::add: return x + y;
      case Formula::multiply: return x * y;
      case Formula::triad: return yoke::fma(a, x, y);
      case Formula::axpby: return yoke::fma(a, x, b * y);
    }
    __builtin_unreachable();
  }

  /// The same, loading only what the formula reads.
  YOKE_FUNCTION T at(const T* x, const T* y) const {
    return (*this)(reads_x ? *x : T{}, reads_y ? *y : T{});
  }
};

/// Calls `run` with a formula's Expression.
template <class T, class Run>
YOKE_FUNCTION void with_formula(Formula formula, T a, T b, const Run& run) {
  switch (formula) {
    case Formula::fill: return run(Expression<T, Formula::fill>{a, b});
    case Formula::copy_y: return run(Expression<T, Formula::copy_y>{a, b});
    case Formula::scale_x: return run(Expression<T, Formula::scale_x>{a, b});
    case Formula::scale_y: return run(Expression<T, Formula::scale_y>{a, b});
    case Formula::add: return run(Expression<T, Formula::add>{a, b});
    case Formula::multiply: return run(Expression<T, Formula::multiply>{a, b});
    case Formula::triad: return run(Expression<T, Formula::triad>{a, b});
    case Formula::axpby: return run(Expression<T, Formula::axpby>{a, b});
  }
}

/// In a sum of terms, one whose scalar is zero drops out, so that a NaN in its operand does not
/// spread. This is the formula that remains.
template <class T>
YOKE_FUNCTION Formula without_zero_terms(Formula formula, T a, T b) {
  if (formula == Formula::triad && a == 0) return Formula::copy_y;
  if (formula != Formula::axpby) return formula;
  if (a == 0) return b == 0 ? Formula::fill : Formula::scale_y;
  return b == 0 ? Formula::scale_x : formula;
}

/// Reads the job's scalars and calls `run` with its Expression.
template <class T, class Run>
YOKE_FUNCTION void with_expression(const ElementwiseJob<T>& job, const Run& run) {
  const T a = job.a.get();
  const T b = job.b.get();
  const Formula formula = without_zero_terms(job.formula, a, b);
  const bool no_terms = formula == Formula::fill && job.formula != Formula::fill;
  with_formula(formula, no_terms ? T{0} : a, b, run);
}

}  // namespace yoke::detail

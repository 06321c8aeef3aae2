#pragma once

// What the element-wise operations compute, for every backend.

#include <type_traits>

#include "yoke/backends/formula.hpp"
#include "yoke/backends/scalar.hpp"
#include "yoke/backends/walk.hpp"

namespace yoke::detail {

/// The walk's operands are x, y and z. An input that the formula lacks repeats z.
template <class T>
struct ElementwiseJob {
  Formula formula;
  Scalar<T> a;
  Scalar<T> b;
  const T* x;
  const T* y;
  T* z;
  Walk<3> walk;
};

/// A formula with its scalars.
template <class T, Formula F>
struct Step {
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
      default: return yoke::fma(a, x, b * y);
    }
  }

  /// The same, loading only what the formula reads.
  YOKE_FUNCTION T at(const T* x, const T* y) const {
    return (*this)(reads_x ? *x : T{}, reads_y ? *y : T{});
  }
};

/// Reads the job's scalars and calls `run` with its Step. In a sum of terms, one whose scalar is
/// zero drops out, so that a NaN in its operand does not spread.
template <class T, class Run>
YOKE_FUNCTION void with_step(const ElementwiseJob<T>& job, const Run& run) {
  T a = job.a.get();
  const T b = job.b.get();
  Formula formula = job.formula;
  if (formula == Formula::triad && a == 0) formula = Formula::copy_y;
  if (formula == Formula::axpby && a == 0 && b == 0) {
    formula = Formula::fill;
    a = 0;
  }
  if (formula == Formula::axpby && a == 0) formula = Formula::scale_y;
  if (formula == Formula::axpby && b == 0) formula = Formula::scale_x;

  switch (formula) {
    case Formula::fill: return run(Step<T, Formula::fill>{a, b});
    case Formula::copy_y: return run(Step<T, Formula::copy_y>{a, b});
    case Formula::scale_x: return run(Step<T, Formula::scale_x>{a, b});
    case Formula::scale_y: return run(Step<T, Formula::scale_y>{a, b});
    case Formula::add: return run(Step<T, Formula::add>{a, b});
    case Formula::multiply: return run(Step<T, Formula::multiply>{a, b});
    case Formula::triad: return run(Step<T, Formula::triad>{a, b});
    case Formula::axpby: return run(Step<T, Formula::axpby>{a, b});
  }
}

}  // namespace yoke::detail

#include "yoke/reductions.hpp"

#include "call.hpp"
#include "yoke/core/float_mode.hpp"
#include "yoke/exact_sum.hpp"
#include "yoke/sum_along.hpp"

namespace yoke::detail::c {
namespace {

/// Only `dot` has a y of its own.
template <class T, class Result>
void run(const Call& call, const yoke_space* space, Reduction reduction, const yoke_view& x,
         const yoke_view& y, const Result& result) {
  const Operand first = call.operand("x", x);
  reduce<T>(call.exec(space), reduction, first, call.operand("y", y, x.type, x.rank), result);
}

enum class Exactly : std::uint8_t { sum, dot };

ExactResult exact_result(void* variable) { return {nullptr, variable, true}; }
ExactResult exact_result(const Operand& queued) { return {&queued, nullptr, true}; }

template <class T, class Result>
void run(const Call& call, const yoke_space* space, Exactly reduction, const yoke_view& x,
         const yoke_view& y, const Result& result) {
  const Operand first = call.operand("x", x);
  const Operand second = call.operand("y", y, x.type, x.rank);
  sum_exactly<T>(call.exec(space), first, reduction == Exactly::dot ? &second : nullptr,
                 exact_result(result));
}

template <class Kind, class Result>
yoke_status reduce_now(const char* operation, const yoke_space* space, Kind reduction,
                       const yoke_view& x, const yoke_view& y, Result* result) {
  return guarded(operation, [&](const Call& call) {
    Result& place = call.required("the result", result);
    call.with_real("x", x, [&]<class T>(T) {
      std::conditional_t<std::is_integral_v<Result>, Index, T> value = 0;
      run<T>(call, space, reduction, x, y, static_cast<void*>(&value));
      const DefaultFloatMode mode;  // The caller's might flush a subnormal float as it widens.
      place = value;
    });
  });
}

template <class Kind>
yoke_status reduce_later(const char* operation, const yoke_space* space, Kind reduction,
                         const yoke_view& x, const yoke_view& y, const yoke_view& result,
                         bool gives_index = false) {
  return guarded(operation, [&](const Call& call) {
    call.with_real("x", x, [&]<class T>(T) {
      const Operand queued = call.operand("result", result, gives_index ? YOKE_I64 : x.type, 0);
      run<T>(call, space, reduction, x, y, queued);
    });
  });
}

}  // namespace

extern "C" {

yoke_status yoke_sum(const yoke_space* space, yoke_view x, double* result) {
  return reduce_now("sum", space, Reduction::sum, x, x, result);
}

yoke_status yoke_sum_into(const yoke_space* space, yoke_view x, yoke_view result) {
  return reduce_later("sum", space, Reduction::sum, x, x, result);
}

yoke_status yoke_sum_along(const yoke_space* space, int axis, yoke_view x, yoke_view out) {
  return guarded("sum_along", [&](const Call& call) {
    call.with_real("x", x, [&]<class T>(T) {
      const Operand input = call.operand("x", x);
      if (x.rank == 0) call.refuse("x has rank 0; it must have rank 1 or more");
      sum_lines<T>(call.exec(space), axis, input, call.operand("out", out, x.type, x.rank - 1));
    });
  });
}

yoke_status yoke_dot(const yoke_space* space, yoke_view x, yoke_view y, double* result) {
  return reduce_now("dot", space, Reduction::dot, x, y, result);
}

yoke_status yoke_dot_into(const yoke_space* space, yoke_view x, yoke_view y, yoke_view result) {
  return reduce_later("dot", space, Reduction::dot, x, y, result);
}

yoke_status yoke_norm1(const yoke_space* space, yoke_view x, double* result) {
  return reduce_now("norm1", space, Reduction::norm1, x, x, result);
}

yoke_status yoke_norm1_into(const yoke_space* space, yoke_view x, yoke_view result) {
  return reduce_later("norm1", space, Reduction::norm1, x, x, result);
}

yoke_status yoke_norm2(const yoke_space* space, yoke_view x, double* result) {
  return reduce_now("norm2", space, Reduction::norm2, x, x, result);
}

yoke_status yoke_norm2_into(const yoke_space* space, yoke_view x, yoke_view result) {
  return reduce_later("norm2", space, Reduction::norm2, x, x, result);
}

yoke_status yoke_norm_max(const yoke_space* space, yoke_view x, double* result) {
  return reduce_now("norm_max", space, Reduction::norm_max, x, x, result);
}

yoke_status yoke_norm_max_into(const yoke_space* space, yoke_view x, yoke_view result) {
  return reduce_later("norm_max", space, Reduction::norm_max, x, x, result);
}

yoke_status yoke_minimum(const yoke_space* space, yoke_view x, double* result) {
  return reduce_now("minimum", space, Reduction::minimum, x, x, result);
}

yoke_status yoke_minimum_into(const yoke_space* space, yoke_view x, yoke_view result) {
  return reduce_later("minimum", space, Reduction::minimum, x, x, result);
}

yoke_status yoke_maximum(const yoke_space* space, yoke_view x, double* result) {
  return reduce_now("maximum", space, Reduction::maximum, x, x, result);
}

yoke_status yoke_maximum_into(const yoke_space* space, yoke_view x, yoke_view result) {
  return reduce_later("maximum", space, Reduction::maximum, x, x, result);
}

yoke_status yoke_argmax_abs(const yoke_space* space, yoke_view x, int64_t* result) {
  return reduce_now("argmax_abs", space, Reduction::argmax_abs, x, x, result);
}

yoke_status yoke_argmax_abs_into(const yoke_space* space, yoke_view x, yoke_view result) {
  return reduce_later("argmax_abs", space, Reduction::argmax_abs, x, x, result, true);
}

yoke_status yoke_exact_sum(const yoke_space* space, yoke_view x, double* result) {
  return reduce_now("exact_sum", space, Exactly::sum, x, x, result);
}

yoke_status yoke_exact_sum_into(const yoke_space* space, yoke_view x, yoke_view result) {
  return reduce_later("exact_sum", space, Exactly::sum, x, x, result);
}

yoke_status yoke_exact_dot(const yoke_space* space, yoke_view x, yoke_view y, double* result) {
  return reduce_now("exact_dot", space, Exactly::dot, x, y, result);
}

yoke_status yoke_exact_dot_into(const yoke_space* space, yoke_view x, yoke_view y,
                                yoke_view result) {
  return reduce_later("exact_dot", space, Exactly::dot, x, y, result);
}

}  // extern "C"
}  // namespace yoke::detail::c

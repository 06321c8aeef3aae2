#pragma once

// Sums that are exact until their one rounding, to nearest. They do not depend on the order of the
// terms, nor on how ranks share them. Nothing overflows on the way, NaN and infinities act as in
// IEEE addition, and a total of zero is +0. They wait and throw as those of reductions.hpp do.

#include "yoke/core/long_sum.hpp"
#include "yoke/detail/operand.hpp"

namespace yoke {

namespace detail {

/// Where an exact sum goes: to `queued`, or if that is null, to the caller's `variable`.
struct ExactResult {
  const Operand* queued;
  void* variable;
  bool rounded;  ///< If not, the variable is a SumOfTerms or a SumOfProducts.
};

/// The sum of x, or of x·y unless y is null.
template <Real T>
void sum_exactly(const ExecutionSpace& exec, const Operand& x, const Operand* y,
                 const ExactResult& result);

/// `Y` is void for a sum of x alone.
template <class X, class Y>
void sum_arrays_exactly(const ExecutionSpace& exec, const X& x, [[maybe_unused]] const Y* y,
                        const ExactResult& result) {
  if constexpr (std::is_void_v<Y>) {
    detail::sum_exactly<ElementOf<X>>(exec, detail::operand("x", x), nullptr, result);
  } else {
    expect_alike<X, Y>();
    const Operand second = detail::operand("y", *y);
    detail::sum_exactly<ElementOf<X>>(exec, detail::operand("x", x), &second, result);
  }
}

template <class Result, class X, class Y = void>
Result exact_total(const ExecutionSpace& exec, const X& x, const Y* y = nullptr) {
  Result total{};
  detail::sum_arrays_exactly(exec, x, y, {nullptr, &total, Real<Result>});
  return total;
}

template <class R, class X, class Y = void>
void exact_total_into(const ExecutionSpace& exec, R& result, const X& x, const Y* y = nullptr) {
  const Operand queued = detail::operand("result", result);
  detail::sum_arrays_exactly(exec, x, y, {&queued, nullptr, true});
}

}  // namespace detail

/// Argument-dependent lookup does not search this namespace. Call its functions as members of
/// `yoke`.
namespace exact_sums {

/// The sum of the elements.
template <RealInput X>
ElementOf<X> exact_sum(const ExecutionSpace& exec, const X& x) {
  return detail::exact_total<ElementOf<X>>(exec, x);
}

template <RealInput X, ResultFor<ElementOf<X>> R>
void exact_sum(const ExecutionSpace& exec, const X& x, R&& result) {
  detail::exact_total_into(exec, result, x);
}

/// The sum of x·y, element by element. No product is rounded. Also throws if the shapes differ.
template <RealInput X, RealInput Y>
ElementOf<X> exact_dot(const ExecutionSpace& exec, const X& x, const Y& y) {
  return detail::exact_total<ElementOf<X>>(exec, x, std::addressof(y));
}

template <RealInput X, RealInput Y, ResultFor<ElementOf<X>> R>
void exact_dot(const ExecutionSpace& exec, const X& x, const Y& y, R&& result) {
  detail::exact_total_into(exec, result, x, std::addressof(y));
}

}  // namespace exact_sums

using namespace exact_sums;

}  // namespace yoke

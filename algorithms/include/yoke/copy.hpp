#pragma once

#include "yoke/core/execution_space.hpp"
#include "yoke/core/half.hpp"
#include "yoke/detail/elementwise.hpp"

namespace yoke {

namespace detail {

void copy(const ExecutionSpace& exec, const Operand& from, const Operand& to);

/// Copies the rank-0 `value` to every element.
void fill(const ExecutionSpace& exec, const Operand& value, const Operand& x);

/// The same for a value on the host, which need only last through the call.
void fill_with_bytes(const ExecutionSpace& exec, const void* value, const Operand& x);

void prefetch(const ExecutionSpace& exec, const Operand& x, bool to_host);

}  // namespace detail

/// Copies `from` onto `to`, between any memory spaces, layouts and strides. It is done with
/// pageable host memory when it returns; pinned and unified memory need a fence. Throws if the
/// shapes differ, if they overlap, or if `exec` cannot reach one of them.
template <ArrayOrView From, Output To>
void copy(const ExecutionSpace& exec, const From& from, To&& to) {
  detail::expect_alike<From, To>();
  detail::copy(exec, detail::operand("from", from), detail::operand("to", to));
}

/// Sets every element of x, of any type, to `value`, which may be a rank-0 Array or View.
/// Queued. Throws if `exec` cannot reach x.
template <class Value, Output X>
void fill(const ExecutionSpace& exec, const Value& value, X&& x) {
  using T = ElementOf<X>;
  if constexpr (Real<T>) {
    const auto output = detail::named("x", x);
    detail::run_formula<T>(exec, "fill", detail::Formula::fill,
                           detail::named_scalar<T>("value", value), output, T{0}, output, output);
  } else if constexpr (ArrayOrView<Value>) {
    detail::expect_alike<Value, View<T, 0>>();
    detail::fill(exec, detail::operand("value", value), detail::operand("x", x));
  } else if constexpr (Half<T> && std::is_arithmetic_v<Value>) {
    yoke::fill(exec, T(detail::nearest<float>(value)), x);
  } else {
    const auto element = static_cast<T>(value);
    detail::fill_with_bytes(exec, std::addressof(element), detail::operand("x", x));
  }
}

/// Queues a move of unified memory to `exec`'s GPU, or with `MemorySpace::host` back to the host,
/// ahead of its use. It changes no value, and does nothing for other memory.
template <ArrayOrView X>
void prefetch(const ExecutionSpace& exec, const X& x, MemorySpace towards = MemorySpace::device) {
  detail::prefetch(exec, detail::operand("x", x),
                   towards == MemorySpace::host || towards == MemorySpace::pinned);
}

}  // namespace yoke

#pragma once

// Sorts, and what goes with them. They are stable and ascending, with −0 before +0 and NaNs last,
// so each has one right answer. Keys are floats, doubles, or integers of 32 or 64 bits, and indices
// are such integers. Vectors may have any stride.
//
// Each is queued. Each throws, with nothing changed, for lengths that do not match, for an output
// that overlaps another argument, for memory that `exec` cannot reach, and if the pool lacks the
// workspace. An entry that is out of range is an error by the next wait at the latest.

#include "yoke/backends/sorting.hpp"
#include "yoke/detail/index_vector.hpp"

namespace yoke {

namespace detail {

struct KeyOperand : Operand {
  KeyKind kind;
};

template <ArrayOrView A>
KeyOperand key_operand(const A& keys) {
  using Key = ElementOf<A>;
  static_assert(A::rank == 1 && std::is_arithmetic_v<Key> && WordSized<Key>,
                "a sort's keys must be a vector of floats, doubles, or 32-bit or 64-bit integers");
  return {detail::operand("keys", keys), kind_of_key<Key>};
}

/// `values` may be null.
void sort_vectors(const ExecutionSpace& exec, const KeyOperand& keys, const Operand* values);
void find_order(const ExecutionSpace& exec, const KeyOperand& keys, const IndexOperand& order);
void bin_indices(const ExecutionSpace& exec, const IndexOperand& cell_of,
                 const IndexOperand& starts, const IndexOperand& order);
void gather_rows(const ExecutionSpace& exec, const IndexOperand& order, const Operand& from,
                 const Operand& to);

}  // namespace detail

/// Argument-dependent lookup does not search this namespace. Call its functions as members of
/// `yoke`.
namespace sorts {

/// Sorts a vector in place.
template <Output Keys>
void sort(const ExecutionSpace& exec, Keys&& keys) {
  detail::sort_vectors(exec, detail::key_operand(keys), nullptr);
}

/// The same, and moves `values(i)`, or row i of `values`, with `keys(i)`. They may have any type.
template <Output Keys, Output Values>
void sort(const ExecutionSpace& exec, Keys&& keys, Values&& values) {
  static_assert(detail::rank_of<Values> >= 1, "a sort's values must have a row for each key");
  const detail::Operand rows = detail::operand("values", values);
  detail::sort_vectors(exec, detail::key_operand(keys), &rows);
}

/// Sets `order` so that `keys(order(0))`, `keys(order(1))` and so on are sorted.
template <ArrayOrView Keys, Output Order>
void argsort(const ExecutionSpace& exec, const Keys& keys, Order&& order) {
  detail::find_order(exec, detail::key_operand(keys), detail::index_operand("order", order));
}

/// Makes cell lists. The indices i for which `cell_of(i)` is c go, ascending, to `order` from
/// `starts(c)` to below `starts(c + 1)`. So `starts` has one entry more than there are cells.
template <ArrayOrView Cells, Output Starts, Output Order>
void bin(const ExecutionSpace& exec, const Cells& cell_of, Starts&& starts, Order&& order) {
  detail::bin_indices(exec, detail::index_operand("cell_of", cell_of),
                      detail::index_operand("starts", starts),
                      detail::index_operand("order", order));
}

/// `to(i) = from(order(i))`, for elements of any type. From rank 2 up it moves whole rows: the
/// order applies to the first subscript.
template <ArrayOrView Order, ArrayOrView From, Output To>
void gather(const ExecutionSpace& exec, const Order& order, const From& from, To&& to) {
  detail::expect_alike<From, To>();
  static_assert(From::rank >= 1, "gather's from and to must have rank 1 or more");
  detail::gather_rows(exec, detail::index_operand("order", order), detail::operand("from", from),
                      detail::operand("to", to));
}

}  // namespace sorts

using namespace sorts;

}  // namespace yoke

#pragma once

// How `serial`, `cpu` and `sim` call a user's code: only through functions that are flattened, so
// that all it calls is compiled into them. Of an inline function that another file uses too, the
// linker may keep that file's copy, in which a * b + c is fused.

#include <utility>

#include "yoke/core/box.hpp"
#include "yoke/core/kernel.hpp"
#include "yoke/core/reducers.hpp"

namespace yoke::detail {
inline namespace YOKE_DETAIL_LAUNCHES {

/// Any reducer, with `take` and `finish` whether or not it has its own.
template <class Operator>
struct HostReducer {
  using Value = typename Operator::Value;
  using Term = ReducerTerm<Operator>;
  using Result = ReducerResult<Operator>;

  Operator reducer;

  [[gnu::flatten]] YOKE_FUNCTION Value identity() const { return reducer.identity(); }
  [[gnu::flatten]] YOKE_FUNCTION Value combine(const Value& a, const Value& b) const {
    return reducer.combine(a, b);
  }
  [[gnu::flatten]] void take(Value& value, const Term& term) const {
    detail::take_term(reducer, value, term);
  }
  [[gnu::flatten]] Value value_of(const Term& term) const {
    return detail::value_of_term(reducer, term);
  }
  [[gnu::flatten]] Result finish(const Value& total) const {
    return detail::finish_value(reducer, total);
  }
};

// A launch has checked that narrower parameters hold its indices.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"

/// Calls a kernel with the indices of a box's point, in the order of its range.
template <class Kernel, Layout L, class Result, int... D>
struct HostBody {
  Kernel kernel;

  template <class... Extra>
  [[gnu::flatten]] Result operator()(const Indices<sizeof...(D)>& at, const Extra&... extra) const {
    return static_cast<Result>(kernel(Index{at[box_dimension(D, sizeof...(D), L)]}..., extra...));
  }
};

#pragma GCC diagnostic pop

template <Layout L, class Result, class Kernel, int... D>
HostBody<HostSide<Kernel>, L, Result, D...> host_body(const Kernel& kernel,
                                                      std::integer_sequence<int, D...>) {
  return {detail::host_side(kernel)};
}

/// Calls a body for the point with a number. `serial` and `sim` share this one copy of its code.
template <int Rank, class Body>
[[gnu::noinline, gnu::flatten]] auto at_number(const Box<Rank>& box, const Body& body,
                                               Index number) {
  return body(box.point(number));
}

/// A scan's first kernel, as it gives the reducer's Values.
template <class Reducer, class Kernel>
struct HostScanTerms {
  Reducer reducer;
  HostBody<HostSide<Kernel>, Layout::row_major, ReducerTerm<Reducer>, 0> body;

  [[gnu::flatten]] typename Reducer::Value operator()(const Indices<1>& at) const {
    return detail::scanned_value(reducer, body(at));
  }
};

/// A scan's second kernel, as it takes them.
template <class Reducer, class Kernel>
struct HostScanWrites {
  Reducer reducer;
  HostBody<HostSide<Kernel>, Layout::row_major, void, 0> body;

  [[gnu::flatten]] void operator()(const Indices<1>& at,
                                   const typename Reducer::Value& prefix) const {
    body(at, detail::finish_value(reducer, prefix));
  }
};

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace yoke::detail

#pragma once

// How `serial`, `cpu` and `sim` call a user's code: only through functions that are flattened, so
// that all it calls is compiled into them. Of an inline function that another file uses too, the
// linker may keep that file's copy, in which a * b + c is fused.

#include <utility>

#include "yoke/core/box.hpp"
#include "yoke/core/kernel.hpp"

namespace yoke::detail {
inline namespace YOKE_DETAIL_LAUNCHES {

template <class Operator>
struct HostReducer {
  using Value = typename Operator::Value;

  Operator reducer;

  [[gnu::flatten]] YOKE_FUNCTION Value identity() const { return reducer.identity(); }
  [[gnu::flatten]] YOKE_FUNCTION Value combine(const Value& a, const Value& b) const {
    return reducer.combine(a, b);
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

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace yoke::detail

#pragma once

#include "yoke/core/reducers.hpp"
#include "yoke/core/several.hpp"
#include "yoke/detail/launch.hpp"

namespace yoke {

namespace detail {
inline namespace YOKE_DETAIL_LAUNCHES {

template <Layout L, int Rank, class Reducer, class Kernel>
void run_reduce(Backend& backend, const Box<Rank>& box, const Reducer& reducer,
                const Kernel& kernel, ReducerResult<Reducer>* result, bool to_caller) {
  detail::visit_patterns(backend, [&](auto patterns) {
    patterns.template reduce<L>(box, reducer, kernel, result, to_caller);
  });
}

template <int Rank, Layout L, class Reducer, class Kernel>
void submit_reduce(const ExecutionSpace& exec, Label label, const Range<Rank, L>& range,
                   const Reducer& reducer, const Kernel& kernel, ReducerResult<Reducer>* result,
                   const Operand* queued) {
  expect_kernel_file<Kernel>();
  expect_plain_values<Reducer>();
  static_assert(sizeof(typename Reducer::Value) <= 4096,
                "a reduction's Value may take at most 4096 bytes");
  static_assert(sizeof(ReducerResult<Reducer>) <= 4096,
                "a reduction's result may take at most 4096 bytes");
  static_assert(detail::takes_indices<Kernel>(dimensions<Rank>),
                "the kernel must be const, and take one yoke::Index per dimension of the range");
  check_result(exec, label.c_str(), queued);
  const Box<Rank> box = make_box(label.c_str(), range);
  detail::check_parameters<L, HostSide<Kernel>>(label.c_str(), box);
  detail::submit(exec.backend(), label.c_str(), 0, run_reduce<L, Rank, Reducer, Kernel>, box,
                 reducer, kernel, result, queued == nullptr);
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace detail

inline namespace YOKE_DETAIL_LAUNCHES {

/// Calls `kernel(indices...)` once for each point of the range, as `parallel_for` does, and
/// combines what it returns in a fixed order. `combine` must also be commutative. Waits for the
/// result.
template <RangeOrCount R, Reducer Operator, class Kernel>
detail::ReducerResult<Operator> parallel_reduce(const ExecutionSpace& exec, Label label,
                                                const R& range, const Operator& reducer,
                                                const Kernel& kernel) {
  detail::ReducerResult<Operator> result{};
  detail::submit_reduce(exec, label, detail::as_range(range), reducer, kernel,
                        std::addressof(result), nullptr);
  return result;
}

/// The same, queued, into a rank-0 Array or View. Throws if `exec` cannot reach it.
template <RangeOrCount R, Reducer Operator, class Kernel,
          ResultFor<detail::ReducerResult<Operator>> Result>
void parallel_reduce(const ExecutionSpace& exec, Label label, const R& range,
                     const Operator& reducer, const Kernel& kernel, Result&& result) {
  const detail::Operand queued = detail::operand("result", result);
  detail::submit_reduce(exec, label, detail::as_range(range), reducer, kernel, result.data(),
                        &queued);
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace yoke

#pragma once

#include "yoke/detail/launch.hpp"

namespace yoke {

namespace detail {
inline namespace YOKE_DETAIL_LAUNCHES {

template <Layout L, int Rank, class Kernel>
void run_for(Backend& backend, const Box<Rank>& box, const Kernel& kernel) {
  detail::visit_patterns(backend,
                         [&](auto patterns) { patterns.template for_each<L>(box, kernel); });
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace detail

inline namespace YOKE_DETAIL_LAUNCHES {

/// Calls `kernel(indices...)` once for each point of the range, in any order and at the same time.
/// Queued. On the CPU, the first exception that a kernel throws reaches the caller.
template <RangeOrCount R, class Kernel>
void parallel_for(const ExecutionSpace& exec, Label label, const R& range, const Kernel& kernel) {
  using Points = decltype(detail::as_range(range));
  detail::expect_kernel_file<Kernel>();
  static_assert(detail::takes_indices<Kernel>(detail::dimensions<Points::rank>),
                "the kernel must be const, and take one yoke::Index per dimension of the range");
  const auto box = detail::make_box(label.c_str(), detail::as_range(range));
  if (box.count == 0) return;
  detail::check_parameters<Points::layout, detail::HostSide<Kernel>>(label.c_str(), box);
  detail::submit(exec.backend(), label.c_str(), 0,
                 detail::run_for<Points::layout, Points::rank, Kernel>, box, kernel);
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace yoke

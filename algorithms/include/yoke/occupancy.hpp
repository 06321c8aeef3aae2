#pragma once

#include <optional>

#include "yoke/parallel_blocks.hpp"
#include "yoke/parallel_for.hpp"

namespace yoke {
inline namespace YOKE_DETAIL_LAUNCHES {

/// The occupancy that `parallel_for` would have with these arguments. It runs nothing. Only a real
/// GPU has one, and only for a range that is not empty.
template <RangeOrCount R, class Kernel>
std::optional<Occupancy> occupancy(const ExecutionSpace& exec, const R& range,
                                   const Kernel& kernel) {
  detail::expect_kernel_file<Kernel>();
  const auto box = detail::make_box("occupancy", detail::as_range(range));
  constexpr Layout layout = decltype(detail::as_range(range))::layout;
  std::optional<Occupancy> found;
  const auto ask = [&]<class Patterns>(Patterns patterns) {
    if constexpr (Patterns::has_occupancy) found = patterns.template occupancy<layout>(box, kernel);
  };
  if (box.count > 0) detail::visit_patterns(exec.backend(), ask, "occupancy");
  return found;
}

/// The same for `parallel_blocks`. Also throws for more scratch than the GPU has.
template <int Rank, class Kernel>
std::optional<Occupancy> occupancy(const ExecutionSpace& exec, const Grid<Rank>& grid,
                                   const Kernel& kernel) {
  detail::expect_kernel_file<Kernel>();
  const auto box = detail::make_box("occupancy", grid);
  std::optional<Occupancy> found;
  const auto ask = [&]<class Patterns>(Patterns patterns) {
    if constexpr (Patterns::has_occupancy) found = patterns.occupancy(box, kernel);
  };
  if (box.blocks.count > 0) detail::visit_patterns(exec.backend(), ask, "occupancy");
  return found;
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace yoke

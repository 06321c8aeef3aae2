#pragma once

#include "yoke/block.hpp"
#include "yoke/detail/launch.hpp"

namespace yoke {

namespace detail {
inline namespace YOKE_DETAIL_LAUNCHES {

template <int Rank, class Kernel>
void run_blocks(Backend& backend, const BlockBox<Rank>& grid, const Kernel& kernel) {
  detail::visit_patterns(backend, [&](auto patterns) { patterns.for_each_block(grid, kernel); });
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace detail

inline namespace YOKE_DETAIL_LAUNCHES {

/// Calls `kernel(block)` for each block of the grid, in any order and at the same time. Queued.
/// Throws for a negative grid, a block of more than 1,024 items, and more scratch than a GPU has.
template <int Rank, class Kernel>
void parallel_blocks(const ExecutionSpace& exec, Label label, const Grid<Rank>& grid,
                     const Kernel& kernel) {
  detail::expect_kernel_file<Kernel>();
  static_assert(
      std::is_invocable_v<decltype(detail::host_side(kernel)), Block<Rank>&>,
      "the kernel must be const, and take a reference to a yoke::Block of the grid's rank");
  const auto box = detail::make_box(label.c_str(), grid);
  if (box.blocks.count == 0) return;
  detail::submit(exec.backend(), label.c_str(), 0, detail::run_blocks<Rank, Kernel>, box, kernel);
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace yoke

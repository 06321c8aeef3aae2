#pragma once

#include <optional>

#include "yoke/parallel_blocks.hpp"
#include "yoke/parallel_for.hpp"
#ifdef YOKE_DETAIL_DEVICE_KERNELS
#include "yoke/cuda/occupancy.cuh"
#endif

namespace yoke {

/// How much of one multiprocessor a kernel's blocks can fill.
struct Occupancy {
  int block_threads;
  int registers;        ///< Of each thread.
  int resident_blocks;  ///< 0 if one block does not fit.
  double fraction;      ///< Their warps, over the most that a multiprocessor holds.
};

inline namespace YOKE_DETAIL_LAUNCHES {

/// The occupancy that `parallel_for` would have with these arguments. It runs nothing. Only `cuda`
/// has one, and only for a range that is not empty.
template <RangeOrCount R, class Kernel>
std::optional<Occupancy> occupancy(const ExecutionSpace& exec, const R& range,
                                   [[maybe_unused]] const Kernel& kernel) {
  detail::expect_kernel_file<Kernel>();
  const auto box = detail::make_box("occupancy", detail::as_range(range));
  if (exec.kind() != BackendKind::cuda || box.count == 0) return std::nullopt;
  const detail::Activity activity(exec.backend(), "occupancy", 0);
#ifdef YOKE_DETAIL_DEVICE_KERNELS
  using Points = decltype(detail::as_range(range));
  using Device = std::remove_cvref_t<decltype(detail::for_gpu(exec.backend(), kernel))>;
  constexpr int form = detail::cuda::form_of(Points::rank, Points::layout);
  detail::cuda::Queue& queue = detail::cuda::queue_of(exec.backend());
  unsigned threads = 0;
  detail::cuda::tile_box(queue, box,
                         [&](const detail::cuda::Tiling& tiling) { threads = tiling.threads; });
  return detail::cuda::occupancy_of<Occupancy>(queue, detail::cuda::each<form, Device>,
                                               static_cast<int>(threads), 0);
#else
  detail::refuse_gpu(exec.backend());
#endif
}

/// The same for `parallel_blocks`. Also throws for more scratch than the GPU has.
template <int Rank, class Kernel>
std::optional<Occupancy> occupancy(const ExecutionSpace& exec, const Grid<Rank>& grid,
                                   [[maybe_unused]] const Kernel& kernel) {
  detail::expect_kernel_file<Kernel>();
  const auto box = detail::make_box("occupancy", grid);
  if (exec.kind() != BackendKind::cuda || box.blocks.count == 0) return std::nullopt;
  const detail::Activity activity(exec.backend(), "occupancy", 0);
#ifdef YOKE_DETAIL_DEVICE_KERNELS
  using Device = std::remove_cvref_t<decltype(detail::for_gpu(exec.backend(), kernel))>;
  return detail::cuda::occupancy_of<Occupancy>(
      detail::cuda::queue_of(exec.backend()),
      detail::cuda::block_kernel<Rank, detail::DeviceBlockBody<Rank, Device>>, box.block_size,
      box.scratch_bytes);
#else
  detail::refuse_gpu(exec.backend());
#endif
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace yoke

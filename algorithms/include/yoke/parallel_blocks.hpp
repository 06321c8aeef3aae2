#pragma once

#include "yoke/block.hpp"
#include "yoke/cpu/patterns.hpp"
#include "yoke/detail/launch.hpp"
#include "yoke/sim/patterns.hpp"

namespace yoke {

namespace detail {
inline namespace YOKE_DETAIL_LAUNCHES {

template <int Rank, class Kernel>
struct HostBlockBody {
  Kernel kernel;
  BlockBox<Rank> grid;
  const char* label;

  [[gnu::flatten]] void operator()(const Indices<Rank>& index, std::byte* scratch) const {
    Block<Rank> block(grid, label, index, scratch, Indices<Rank>::all(0));
    kernel(block);
  }
};

template <int Rank, class Kernel>
struct ShuffledBlockBody {
  Kernel kernel;
  BlockBox<Rank> grid;

  [[gnu::flatten]] void operator()(const Indices<Rank>& index, std::byte* scratch,
                                   const char* label, std::uint64_t seed) const {
    Block<Rank> block(grid, label, index, scratch, Indices<Rank>::all(0), seed);
    kernel(block);
  }
};

#ifdef YOKE_DETAIL_DEVICE_KERNELS
template <int Rank, class Kernel>
struct DeviceBlockBody {
  Kernel kernel;
  BlockBox<Rank> grid;

  __device__ void operator()(const Indices<Rank>& index, std::byte* scratch,
                             const Indices<Rank>& item) const {
    Block<Rank> block(grid, nullptr, index, scratch, item);
    kernel(block);
  }
};
#endif

template <int Rank, class Kernel>
void run_blocks(Backend& backend, const BlockBox<Rank>& grid, const Kernel& kernel) {
  using Host = HostSide<Kernel>;
  switch (backend.kind()) {
    case BackendKind::serial:  // Its one thread takes the blocks in order, in the portable clone.
    case BackendKind::cpu:
      return cpu::for_each_block(
          backend, grid,
          HostBlockBody<Rank, Host>{detail::host_side(kernel), grid, Activity::current()});
    case BackendKind::sim:
      return sim::for_each_block(backend, grid,
                                 ShuffledBlockBody<Rank, Host>{detail::host_side(kernel), grid});
    case BackendKind::cuda: {
#ifdef YOKE_DETAIL_DEVICE_KERNELS
      using Device = std::remove_cvref_t<decltype(detail::for_gpu(backend, kernel))>;
      return cuda::for_each_block(
          cuda::queue_of(backend), grid,
          DeviceBlockBody<Rank, Device>{detail::for_gpu(backend, kernel), grid});
#else
      refuse_gpu(backend);
#endif
    }
  }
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

#pragma once

#include "yoke/cpu/patterns.hpp"
#include "yoke/detail/launch.hpp"
#include "yoke/serial/patterns.hpp"
#include "yoke/sim/patterns.hpp"
#ifdef YOKE_DETAIL_DEVICE_KERNELS
#include "yoke/cuda/for_each.cuh"
#endif

namespace yoke {

namespace detail {
inline namespace YOKE_DETAIL_LAUNCHES {

template <Layout L, int Rank, class Kernel>
void run_for(Backend& backend, const Box<Rank>& box, const Kernel& kernel) {
  const auto on_host = [&] {
    return detail::host_body<L, void>(detail::host_side(kernel), dimensions<Rank>);
  };
  switch (backend.kind()) {
    case BackendKind::serial: return detail::run_alone([&] { serial::for_each(box, on_host()); });
    case BackendKind::cpu: return cpu::for_each(backend, box, on_host());
    case BackendKind::sim: return sim::for_each(backend, box, on_host());
    case BackendKind::cuda:
#ifdef YOKE_DETAIL_DEVICE_KERNELS
      return cuda::for_each<cuda::form_of(Rank, L)>(cuda::queue_of(backend), box,
                                                    detail::for_gpu(backend, kernel));
#else
      refuse_gpu(backend);
#endif
  }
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

#pragma once

// The one place where the patterns meet the backends.
//
// Each backend has a `Patterns`, which holds its queue and has the same members as the others'.
// They get checked arguments and the user's own kernels, inside the launch's Activity.
//
//   for_each<Layout>(box, kernel)
//   reduce<Layout>(box, reducer, kernel, result, to_caller)
//   scan(box, kind, reducer, term, write, total, to_caller)
//   segmented_reduce<Rank>(segments, reducer, kernel, results), for a kernel of Rank indices
//   for_each_block(grid, kernel)
//   occupancy<Layout>(box, kernel) and occupancy(grid, kernel), if it `has_occupancy`
//
// With `to_caller`, the result's address is a host variable, and the call waits. Without, it is in
// the backend's memory. A scan's `total` may be null.

#include "yoke/core/kernel.hpp"
#include "yoke/cpu/patterns.hpp"
#include "yoke/detail/host_lanes.hpp"
#include "yoke/detail/host_phases.hpp"
#include "yoke/serial/patterns.hpp"
#include "yoke/sim/patterns.hpp"
#ifdef YOKE_DETAIL_DEVICE_KERNELS
#include "yoke/cuda/patterns.cuh"
#endif

namespace yoke::detail {

/// How a block's phases run in the code that is being compiled.
#if defined(YOKE_DETAIL_DEVICE_KERNELS) && defined(YOKE_DETAIL_GPU_PASS)
using Phases = cuda::Phases;
template <int Width>
using LanePhases = cuda::LanePhases<Width>;
#else
using Phases = HostPhases;
template <int Width>
using LanePhases = HostLanePhases;
#endif

/// Throws: the file that launches this has no GPU code. A null `label` is the current activity's.
[[noreturn]] void refuse_gpu(const Backend& backend, const char* label);

inline namespace YOKE_DETAIL_LAUNCHES {

/// Calls `visitor` with the backend's `Patterns`.
template <class Visitor>
void visit_patterns(Backend& backend, const Visitor& visitor,
                    [[maybe_unused]] const char* label = nullptr) {
  switch (backend.kind()) {
    case BackendKind::serial: return visitor(serial::Patterns{backend});
    case BackendKind::cpu: return visitor(cpu::Patterns{backend});
    case BackendKind::sim: return visitor(sim::Patterns{backend});
    case BackendKind::cuda:
#ifdef YOKE_DETAIL_DEVICE_KERNELS
      return visitor(cuda::Patterns{cuda::queue_of(backend)});
#else
      refuse_gpu(backend, label);
#endif
  }
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace yoke::detail

#pragma once

// The patterns' entry points on `cuda`, and the wrappers through which the GPU calls a user's code.

#include "yoke/core/kernel.hpp"
#include "yoke/cuda/blocks.cuh"
#include "yoke/cuda/for_each.cuh"
#include "yoke/cuda/lanes.cuh"
#include "yoke/cuda/reduce_range.cuh"
#include "yoke/cuda/scan.cuh"
#include "yoke/cuda/segments.cuh"

namespace yoke::detail::cuda {

/// Static for the reason that `launch` is.
static inline Occupancy occupancy_of(const Queue& queue, const void* entry, int threads,
                                     std::size_t shared_bytes) {
  const DeviceScope scope(queue.ordinal());
  const cudaFuncAttributes attributes = attributes_of(queue, entry);
  if (shared_bytes > plain_shared_bytes) {
    const std::size_t most = queue.check_shared_bytes(shared_bytes, attributes.sharedSizeBytes);
    check_launch(queue, cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                             static_cast<int>(most)));
  }
  const auto whole_warps = static_cast<int>(round_up(threads, warp_size));
  int blocks = 0;
  int most_threads = 0;
  check_launch(queue, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, entry, whole_warps,
                                                                    shared_bytes));
  check_launch(queue, cudaDeviceGetAttribute(&most_threads, cudaDevAttrMaxThreadsPerMultiProcessor,
                                             queue.ordinal()));
  return {threads, attributes.numRegs, blocks,
          static_cast<double>(blocks * whole_warps) / most_threads};
}

inline namespace YOKE_DETAIL_LAUNCHES {

/// Tells a checked kernel's views where to report a bad access.
template <class Kernel>
struct Reporting {
  Kernel kernel;
  AccessReport* report;

  template <class... Arguments>
  __device__ decltype(auto) operator()(Arguments&&... arguments) const {
    report_slot() = {report, ~reinterpret_cast<std::uintptr_t>(report)};
    return kernel(static_cast<Arguments&&>(arguments)...);
  }
};

/// What the GPU runs of a kernel.
template <class Kernel>
decltype(auto) for_gpu([[maybe_unused]] Queue& queue, const Kernel& kernel) {
#ifdef YOKE_KERNELS_CHECKED
  using Device = std::remove_cvref_t<decltype(detail::device_side(kernel))>;
  return Reporting<Device>{detail::device_side(kernel), queue.access_report()};
#else
  return detail::device_side(kernel);
#endif
}

template <class Kernel>
using ForGpu = std::remove_cvref_t<decltype(cuda::for_gpu(std::declval<Queue&>(),
                                                          std::declval<const Kernel&>()))>;

// Not one `__host__ __device__` type with HostBody: nvcc would then let a functor pass that lacks
// YOKE_FUNCTION.
template <class Kernel, Layout L, class Result, OnFailure Mode, int... D>
struct DeviceBody {
  Kernel kernel;
  AssertSink sink;

  __device__ void prepare() const { send_assertions(sink, Mode); }

  /// For a thread that has called `prepare`.
  template <class... Extra>
  __device__ Result prepared(const Indices<sizeof...(D)>& at, const Extra&... extra) const {
    return static_cast<Result>(kernel(Index{at[box_dimension(D, sizeof...(D), L)]}..., extra...));
  }

  template <class... Extra>
  __device__ Result operator()(const Indices<sizeof...(D)>& at, const Extra&... extra) const {
    prepare();
    return prepared(at, extra...);
  }
};

template <int Rank, class Kernel>
struct DeviceBlockBody {
  Kernel kernel;
  BlockBox<Rank> grid;
  AssertSink sink;

  __device__ void operator()(const Indices<Rank>& index, std::byte* scratch,
                             const Indices<Rank>& item) const {
    send_assertions(sink, OnFailure::exit);
    Block<Rank> block({grid, nullptr, index, item, 0}, scratch);
    kernel(block);
  }
};

/// yoke/detail/backends.hpp describes the members.
struct Patterns {
  static constexpr bool has_occupancy = true;

  Queue& queue;

  template <Layout L, int Rank, class Kernel>
  void for_each(const Box<Rank>& box, const Kernel& kernel) const {
    cuda::for_each<form_of(Rank, L)>(queue, box, cuda::for_gpu(queue, kernel));
  }

  template <Layout L, int Rank, class Reducer, class Kernel>
  void reduce(const Box<Rank>& box, const Reducer& reducer, const Kernel& kernel,
              ReducerResult<Reducer>* result, bool to_caller) const {
    cuda::reduce(queue, box, reducer,
                 body<L, ReducerTerm<Reducer>, OnFailure::exit>(kernel, dimensions<Rank>), result,
                 to_caller);
  }

  template <class Reducer, class Term, class Write>
  void scan(const Box<1>& box, Scan kind, const Reducer& reducer, const Term& term,
            const Write& write, ReducerResult<Reducer>* total, bool to_caller) const {
    cuda::scan(queue, box, kind, reducer,
               body<Layout::row_major, ReducerTerm<Reducer>>(term, dimensions<1>),
               body<Layout::row_major, void>(write, dimensions<1>), total, to_caller);
  }

  template <int Rank, class Reducer, class Kernel>
  void segmented_reduce(const Segments& segments, const Reducer& reducer, const Kernel& kernel,
                        const SegmentResults<ReducerResult<Reducer>>& results) const {
    cuda::segmented_reduce<Rank>(
        queue, segments, reducer,
        body<Layout::row_major, ReducerTerm<Reducer>>(kernel, dimensions<Rank>), results);
  }

  template <int Rank, class Kernel>
  void for_each_block(const BlockBox<Rank>& grid, const Kernel& kernel) const {
    cuda::for_each_block(queue, grid,
                         DeviceBlockBody<Rank, ForGpu<Kernel>>{cuda::for_gpu(queue, kernel), grid,
                                                               assert_sink(queue)});
  }

  template <Layout L, int Rank, class Kernel>
  Occupancy occupancy(const Box<Rank>& box, const Kernel&) const {
    const Activity activity(queue, "occupancy", 0);
    Occupancy found{};
    cuda::plan_box(queue, box, cuda::forms_of<form_of(Rank, L), ForGpu<Kernel>>(),
                   [&](const Planned& planned) {
                     found = cuda::occupancy_of(queue, planned.form,
                                                static_cast<int>(planned.threads), 0);
                   });
    return found;
  }

  template <int Rank, class Kernel>
  Occupancy occupancy(const BlockBox<Rank>& grid, const Kernel&) const {
    const Activity activity(queue, "occupancy", 0);
    return cuda::occupancy_of(
        queue,
        reinterpret_cast<const void*>(block_kernel<Rank, DeviceBlockBody<Rank, ForGpu<Kernel>>>),
        grid.block_size, grid.scratch_bytes);
  }

  template <Layout L, class Result, OnFailure Mode = OnFailure::go_on, class Kernel, int... D>
  DeviceBody<ForGpu<Kernel>, L, Result, Mode, D...> body(const Kernel& kernel,
                                                         std::integer_sequence<int, D...>) const {
    return {cuda::for_gpu(queue, kernel), assert_sink(queue)};
  }
};

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace yoke::detail::cuda

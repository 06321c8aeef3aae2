#pragma once

#include "yoke/cuda/launch.cuh"

namespace yoke::detail::cuda {

/// Static for the reason that `launch` is.
template <class Occupancy, class... Parameters>
static Occupancy occupancy_of(const Queue& queue, void (*kernel)(Parameters...), int threads,
                              std::size_t shared_bytes) {
  const DeviceScope scope(queue.ordinal());
  const auto* entry = reinterpret_cast<const void*>(kernel);
  cudaFuncAttributes attributes{};
  check_launch(queue, cudaFuncGetAttributes(&attributes, entry));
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

}  // namespace yoke::detail::cuda

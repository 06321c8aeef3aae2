#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>

#include "yoke/core/config.hpp"
#include "yoke/core/faults.hpp"
#include "yoke/cuda/queue.hpp"

namespace yoke::detail::cuda {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = 0xffffffffU;
inline constexpr Index most_grid_x = 0x7fffffff;

/// The threads that a multiprocessor of the architecture being compiled is sure to hold.
#if defined(__CUDA_ARCH__) && \
    (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)
inline constexpr int resident_threads = 2048;
#else
inline constexpr int resident_threads = 1024;
#endif

/// The resident blocks to ask the compiler for. In a SEPARABLE file a kernel may call a function of
/// another file, and the linker refuses one that takes more registers than the kernel may.
#ifdef __CUDACC_RDC__
YOKE_FUNCTION static constexpr int least_resident(int) { return 1; }
#else
YOKE_FUNCTION static constexpr int least_resident(int blocks) { return blocks; }
#endif

/// The most dynamic shared memory that a launch takes without asking. A kernel must opt in to more
/// than 48 KiB in all, and this leaves 32 KiB of that to what it declares for itself.
inline constexpr std::size_t plain_shared_bytes = std::size_t{16} << 10;

struct LaunchShape {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;

  /// What to opt in to, if that is more. The limit is the kernel's and not the launch's, so
  /// launches whose needs differ must all ask for the same.
  std::size_t most_shared_bytes = 0;

  /// Whether it may start while the kernel before it ends, which saves over a microsecond. It must
  /// then `await_earlier_kernel` before it touches memory. For compute capability 9.0 and later.
  bool early = false;
};

__device__ inline void await_earlier_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// A one-dimensional launch. A kernel that may need more than CUDA's most blocks loops over them.
inline LaunchShape linear_shape(Index blocks, int threads) {
  return {dim3(static_cast<unsigned>(smaller(blocks, most_grid_x))),
          dim3(static_cast<unsigned>(threads))};
}

static inline void check_launch(const Queue& queue, cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  queue.refuse_launch(status, YOKE_DETAIL_EXPANDED_TEXT(__CUDA_ARCH_LIST__));
}

static inline cudaFuncAttributes attributes_of(const Queue& queue, const void* entry) {
  const DeviceScope scope(queue.ordinal());
  cudaFuncAttributes attributes{};
  check_launch(queue, cudaFuncGetAttributes(&attributes, entry));
  return attributes;
}

/// The shared memory that a kernel declares for itself.
template <class... Parameters>
static std::size_t own_shared_bytes(const Queue& queue, void (*kernel)(Parameters...)) {
  return cuda::attributes_of(queue, reinterpret_cast<const void*>(kernel)).sharedSizeBytes;
}

/// Where the current activity's kernel leaves a failed assertion.
inline AssertSink assert_sink(const Queue& queue) {
  return {queue.fault_report(), lasting_label(Activity::current())};
}

/// Queues a kernel, and throws if that fails. It judges by the call's own status, so an error that
/// the caller left behind is neither reported nor cleared.
///
/// Static, because a file's kernels are known only to the CUDA runtime that it was linked with.
[[gnu::noinline]] static inline void launch_entry(Queue& queue, const void* entry,
                                                  const LaunchShape& shape, void** arguments) {
  const DeviceScope scope(queue.ordinal());
  queue.note_launch();
  cudaError_t status = cudaSuccess;
  if (shape.shared_bytes > plain_shared_bytes) {
    status =
        cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(larger(shape.shared_bytes, shape.most_shared_bytes)));
  }
  if (status == cudaSuccess && shape.early) {
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{shape.grid,     shape.block, shape.shared_bytes,
                                    queue.stream(), &early,      1};
    status = cudaLaunchKernelExC(&config, entry, arguments);
  } else if (status == cudaSuccess) {
    status = cudaLaunchKernel(entry, shape.grid, shape.block, arguments, shape.shared_bytes,
                              queue.stream());
  }
  check_launch(queue, status);
  if (seldom(profiling())) {
    const cudaFuncAttributes attributes = attributes_of(queue, entry);
    kernel_facts.add({attributes.numRegs, attributes.localSizeBytes});
  }
}

template <class... Parameters>
static void launch(Queue& queue, void (*kernel)(Parameters...), const LaunchShape& shape,
                   const std::type_identity_t<Parameters>&... arguments) {
  void* addresses[] = {const_cast<void*>(static_cast<const void*>(&arguments))...};
  launch_entry(queue, reinterpret_cast<const void*>(kernel), shape, addresses);
}

}  // namespace yoke::detail::cuda

#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <optional>

#include "yoke/backends/gpu_pools.hpp"
#include "yoke/backends/machine.hpp"
#include "yoke/cuda/queue.hpp"

namespace yoke::detail::cuda {

/// How an FP64 tensor-core instruction rounds.
enum class Rounding : std::uint8_t { unchecked, as_chain, otherwise };

/// A usable GPU and its pools. It is never destroyed, so that a global Array can outlive `main`.
struct Device {
  explicit Device(GpuInfo description);

  GpuInfo info;
  bool shares_unified_memory;  ///< Whether the host may use it while a kernel runs.
  bool reads_pageable_memory;  ///< Whether kernels reach what malloc gave, as under HMM or ATS.
  GpuPools pools;
  std::atomic<Rounding> mma_rounding = Rounding::unchecked;
  std::atomic<Rounding> hopper_rounding = Rounding::unchecked;
};

/// The GPU with this ordinal, by default the caller's current one. Throws if it is not usable.
Device& open_device(std::optional<int> ordinal);

/// Throws: `subject` has no code for this GPU.
[[noreturn]] void refuse_architecture(const std::string& operation, const GpuInfo& gpu,
                                      const char* subject, const std::string& built);

std::unique_ptr<Allocator> make_allocator(const GpuInfo& gpu, bool integrated, MemorySpace space);

/// Whether CUDA refuses all further work in the process after this error.
bool is_sticky(cudaError_t status);

inline void check(cudaError_t status, const char* operation) {
  if (status != cudaSuccess) throw_error(status, operation);
}

/// Whether a call worked. If not, its error is cleared, since the caller may share the runtime.
inline bool worked(cudaError_t status) noexcept {
  if (status != cudaSuccess) cudaGetLastError();
  return status == cudaSuccess;
}

}  // namespace yoke::detail::cuda

#pragma once

// Which GEMM kernels a queue runs, and the limits within which they pick their tiles.

#include <cstdint>

#include "yoke/core/config.hpp"

namespace yoke::detail::cuda {

struct Device;

enum class KernelFamily : std::uint8_t {
  plain,   ///< Ordinary multiply-adds, on any GPU.
  mma,     ///< `cp.async`, `ldmatrix` and `mma.sync`, from compute capability 8.0.
  hopper,  ///< For 9.0 alone: no later GPU has `wgmma`.
};

struct KernelChoice {
  KernelFamily family;
  const char* description;
};

struct GemmLimits {
  int multiprocessors;
  Index shared_bytes_per_block;
  Index shared_bytes_per_multiprocessor;
  bool fast_doubles;  ///< Whether tensor cores beat ordinary multiply-adds on them.
};

struct GemmEquipment {
  KernelChoice kernels;
  KernelChoice for_doubles;
  GemmLimits limits;
  bool launches_early;  ///< Whether kernels may use `LaunchShape::early`.
};

/// Follows YOKE_CUDA_KERNELS and YOKE_CUDA_LIMITS, and throws if either is wrong. The first call
/// that would use a GPU's FP64 tensor cores waits for a check of their rounding.
GemmEquipment equip_for_gemm(Device& device);

/// Each family's kernel for `hard_trials`, whose argument is their address.
const void* mma_rounding_kernel();
const void* hopper_rounding_kernel();

}  // namespace yoke::detail::cuda

#pragma once

#include <string_view>

#include "yoke/backends/sim_options.hpp"
#include "yoke/core/execution_space.hpp"

struct CUstream_st;  // NOLINT(readability-identifier-naming): what a cudaStream_t points to.

namespace yoke {

/// The space that YOKE_BACKEND names, or else `auto`.
ExecutionSpace select_space();

/// A space with a new queue. The name is `serial`, `cpu[:threads]`, `cuda[:device]`, `sim` or
/// `auto`, which takes a usable GPU or else the CPU. Throws for any other name, and for a missing
/// GPU.
ExecutionSpace select_space(std::string_view name);

/// A `sim` space on a new pretend GPU, which shares nothing with that of `select_space`.
ExecutionSpace simulate_gpu(const SimOptions& options = {});

/// A `cuda` space that queues its work on the caller's `cudaStream_t`, which belongs to the current
/// device. The stream must outlive the space and its arrays. Throws if there is no GPU.
ExecutionSpace adopt_stream(CUstream_st* stream);

/// The `cudaStream_t` behind a `cuda` space, for the caller's own CUDA code. Throws for any other.
CUstream_st* cuda_stream(const ExecutionSpace& exec);

}  // namespace yoke

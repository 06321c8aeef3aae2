#pragma once

#include "yoke/core/backend.hpp"

namespace yoke::detail::cuda {

/// Which matrix-product kernels a queue runs, in words. Where those are the plain ones, it says
/// why.
struct GemmKernels {
  const char* in_general;
  const char* for_doubles;
};

GemmKernels gemm_kernels_of(Backend& backend);

}  // namespace yoke::detail::cuda

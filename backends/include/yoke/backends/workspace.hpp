#pragma once

#include "yoke/core/allocation.hpp"
#include "yoke/core/config.hpp"

namespace yoke::detail {

/// Pooled memory for a GEMM, in the backend's own space. It is empty if there is none, or if
/// YOKE_GEMM_WORKSPACE forbids it.
Allocation gemm_workspace(Backend& backend, Index bytes);

}  // namespace yoke::detail

#pragma once

// A checked kernel that fails breaks the GPU, so it leaves its report in pinned memory, which the
// host can still read. Each label has a report of its own, and so the report names its kernel.

#include <string>

#include "yoke/core/access.hpp"
#include "yoke/core/pool.hpp"

namespace yoke::detail::cuda {

AccessReport* report_for(const char* label, Pool& pinned);

/// Describes the bad access that a kernel has reported. Empty if there is none.
std::string reported_access();

}  // namespace yoke::detail::cuda

#pragma once

#include "yoke/backends/kernel_table.hpp"

namespace yoke::detail::sim {

/// The built-in operations. Each queues the `cpu` backend's kernel.
const KernelTable& kernel_table();

}  // namespace yoke::detail::sim

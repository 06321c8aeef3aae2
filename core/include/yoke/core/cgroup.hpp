#pragma once

// What this process's control groups allow, in either version. Each reads proc/ and sys/ under
// `root`, and is empty if there is no limit.

#include <filesystem>
#include <optional>

#include "yoke/core/config.hpp"

namespace yoke::detail {

/// The CPUs' worth of time, rounded up.
std::optional<Index> cgroup_cpus(const std::filesystem::path& root = "/");

std::optional<Index> cgroup_memory_bytes(const std::filesystem::path& root = "/");

}  // namespace yoke::detail

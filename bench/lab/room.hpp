#pragma once

#include <cstddef>
#include <filesystem>

namespace yoke::bench {

/// The RAM that this process could take, by the system's count and its cgroups' limits. An
/// allocation beyond it may succeed, and get the process killed later.
std::size_t available_memory(const std::filesystem::path& root = "/");

}  // namespace yoke::bench

#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "yoke/core/config.hpp"

namespace yoke::detail::cpu {

std::string processor_name();

/// The physical cores in this process's affinity mask.
int physical_cores();

/// One L1 data, L2 and L3 cache. An entry is 0 if the system does not say.
const std::array<std::size_t, 3>& cache_bytes();

/// Those that sys/ under `root` lists.
std::array<std::size_t, 3> listed_cache_bytes(const std::filesystem::path& root = "/");

struct CacheSizes {
  Index l1;
  Index l2;
  Index l3;
};

/// `cache_bytes`, with common sizes in place of unknown ones.
CacheSizes assumed_caches();

/// The CPUs' worth of time that this process's cgroups allow, rounded up. Reads proc/ and sys/
/// under `root`.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace yoke::detail::cpu

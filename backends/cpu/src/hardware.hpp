#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "yoke/core/config.hpp"

namespace yoke::detail::cpu {

std::string processor_name();

/// The physical cores that this process may run on.
int physical_cores();

/// One L1 data, L2 and L3 cache, from YOKE_CACHES or else the system. An entry is 0 if unknown.
const std::array<std::size_t, 3>& cache_bytes();

/// Those that sys/ under `root` lists.
std::array<std::size_t, 3> listed_cache_bytes(const std::filesystem::path& root = "/");

/// Those that a value of YOKE_CACHES states. Throws if it is malformed.
std::array<std::size_t, 3> stated_cache_bytes(std::string_view text);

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

/// How many of the threads that OpenMP offers to use. OMP_NUM_THREADS overrides the quota.
int threads_within(int offered, std::optional<int> quota);

}  // namespace yoke::detail::cpu

#include "hardware.hpp"

#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <set>

#include "yoke/core/message.hpp"
#include "yoke/cpu/backend.hpp"

namespace yoke::detail::cpu {
namespace {

namespace fs = std::filesystem;

/// The quota of one cgroup folder, in either version's files.
std::optional<Index> folder_quota(const fs::path& folder) {
  Index quota = 0;
  Index period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return pieces(quota, period);
}

}  // namespace

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unnamed CPU";
}

int physical_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0) return omp_get_num_procs();
  std::set<std::string> cores;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &allowed) == 0) continue;
    std::string siblings = std::to_string(cpu);
    std::ifstream(join("/sys/devices/system/cpu/cpu", cpu, "/topology/thread_siblings_list")) >>
        siblings;
    cores.insert(siblings);
  }
  return static_cast<int>(cores.size());
}

std::array<std::size_t, 3> listed_cache_bytes(const fs::path& root) {
  std::array<std::size_t, 3> sizes{};
  for (int index = 0;; ++index) {
    const fs::path folder = root / join("sys/devices/system/cpu/cpu0/cache/index", index);
    std::size_t level = 0;
    if (!(std::ifstream(folder / "level") >> level)) return sizes;
    std::string type;
    std::size_t kibibytes = 0;
    std::ifstream(folder / "type") >> type;
    std::ifstream(folder / "size") >> kibibytes;
    if (type != "Instruction" && level >= 1 && level <= sizes.size()) {
      sizes[level - 1] = kibibytes << 10;
    }
  }
}

std::array<std::size_t, 3> stated_cache_bytes(std::string_view text) {
  std::array<std::size_t, 3> sizes{};
  const char* at = text.data();
  const char* const end = at + text.size();
  for (std::size_t& size : sizes) {
    int kibibytes = 0;
    const auto [stop, error] = std::from_chars(at, end, kibibytes);
    const bool ends_well = &size == &sizes.back() ? stop == end : stop != end && *stop == ',';
    if (error != std::errc{} || kibibytes < 1 || !ends_well) {
      fail("cpu: YOKE_CACHES is \"", text,
           "\"; give the KiB of L1, L2 and L3, such as 48,2048,32768");
    }
    size = static_cast<std::size_t>(kibibytes) << 10;
    at = stop == end ? end : stop + 1;
  }
  return sizes;
}

const std::array<std::size_t, 3>& cache_bytes() {
  static const std::array sizes = [] {
    if (const std::string_view text = environment("YOKE_CACHES"); !text.empty()) {
      return stated_cache_bytes(text);
    }
    // Linux lists them on every processor. The C library knows them on x86 alone, but needs no
    // sysfs.
    std::array found = listed_cache_bytes();
    constexpr std::array names{_SC_LEVEL1_DCACHE_SIZE, _SC_LEVEL2_CACHE_SIZE,
                               _SC_LEVEL3_CACHE_SIZE};
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i] == 0) found[i] = static_cast<std::size_t>(std::max(sysconf(names[i]), 0L));
    }
    return found;
  }();
  return sizes;
}

CacheSizes assumed_caches() {
  const auto size = [](int level, Index common) {
    return cache_bytes()[level] != 0 ? static_cast<Index>(cache_bytes()[level]) : common;
  };
  static const CacheSizes sizes{size(0, Index{32} << 10), size(1, Index{512} << 10),
                                size(2, Index{32} << 20)};
  return sizes;
}

std::optional<int> cpu_quota(const fs::path& root) {
  std::optional<int> least;
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is "number:controllers:path", with no controllers in version 2.
  for (std::string line; std::getline(groups, line);) {
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    if (!controllers.empty() && join(",", controllers, ",").find(",cpu,") == std::string::npos) {
      continue;
    }
    // Every ancestor's quota binds too.
    const fs::path mount = root / "sys/fs/cgroup" / controllers;
    for (auto group = fs::path(line.substr(second + 1)).relative_path();;
         group = group.parent_path()) {
      if (const auto quota = folder_quota(mount / group)) {
        least = static_cast<int>(std::min<Index>(*quota, least.value_or(most_threads)));
      }
      if (group.empty()) break;
    }
  }
  return least;
}

int threads_within(int offered, std::optional<int> quota) {
  const bool told = !environment("OMP_NUM_THREADS").empty();
  return std::min(offered, told ? most_threads : quota.value_or(most_threads));
}

int default_threads() {
  static const std::optional<int> quota = cpu_quota();
  return threads_within(std::min(omp_get_max_threads(), omp_get_thread_limit()), quota);
}

}  // namespace yoke::detail::cpu

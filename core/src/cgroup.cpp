#include "yoke/core/cgroup.hpp"

#include <fstream>

#include "yoke/core/message.hpp"

namespace yoke::detail {
namespace {

namespace fs = std::filesystem;

/// The least positive number that `read` finds in the folder of a group or of an ancestor.
std::optional<Index> least_limit(const fs::path& root, const char* controller,
                                 Index (*read)(const fs::path& folder)) {
  std::optional<Index> least;
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is "number:controllers:path", with no controllers in version 2.
  for (std::string line; std::getline(groups, line);) {
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    if (!controllers.empty() &&
        join(",", controllers, ",").find(join(",", controller, ",")) == std::string::npos) {
      continue;
    }
    const fs::path mount = root / "sys/fs/cgroup" / controllers;
    for (auto group = fs::path(line.substr(second + 1)).relative_path();;
         group = group.parent_path()) {
      const Index limit = read(mount / group);
      if (limit > 0) least = smaller(limit, least.value_or(limit));
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace

std::optional<Index> cgroup_cpus(const fs::path& root) {
  return least_limit(root, "cpu", [](const fs::path& folder) {
    Index quota = 0;
    Index period = 0;
    if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
      std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
      std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? ceil_div(quota, period) : 0;
  });
}

std::optional<Index> cgroup_memory_bytes(const fs::path& root) {
  return least_limit(root, "memory", [](const fs::path& folder) {
    Index bytes = 0;
    if (!(std::ifstream(folder / "memory.max") >> bytes)) {
      std::ifstream(folder / "memory.limit_in_bytes") >> bytes;
    }
    return bytes;
  });
}

}  // namespace yoke::detail

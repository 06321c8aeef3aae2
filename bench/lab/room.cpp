#include "room.hpp"

#include <algorithm>
#include <fstream>
#include <string>

#include "yoke/backends/machine.hpp"

namespace yoke::bench {

std::size_t available_memory(const std::filesystem::path& root) {
  std::size_t least = cpu_info().memory_bytes;
  std::ifstream counts(root / "proc/meminfo");
  for (std::string word; counts >> word;) {
    std::size_t kibibytes = 0;
    if (word == "MemAvailable:" && counts >> kibibytes) least = std::min(least, kibibytes << 10);
  }

  // A line is "0::path" in version 2, and "number:memory:path" in version 1.
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool old = line.find(":memory:") != std::string::npos;
    if (!old && !line.starts_with("0::")) continue;
    const auto mount = root / (old ? "sys/fs/cgroup/memory" : "sys/fs/cgroup");
    auto group = std::filesystem::path(line.substr(line.find(':', line.find(':') + 1) + 1));
    for (group = group.relative_path();; group = group.parent_path()) {
      std::size_t limit = 0;
      if (std::ifstream(mount / group / (old ? "memory.limit_in_bytes" : "memory.max")) >> limit) {
        least = std::min(least, limit);
      }
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace yoke::bench

#pragma once

#include <string>
#include <vector>

#include "contest.hpp"

namespace yoke::bench {

/// One case on one space. yoke's entry comes first.
struct Contest {
  ExecutionSpace exec;
  std::vector<Entry> entries;
  std::string group;  ///< The sample or suite that it belongs to, or empty.
};

/// A row for each peer of each contest, and a summary of each group.
std::string report(const std::vector<Contest>& contests);

}  // namespace yoke::bench

#pragma once

#include <string>
#include <vector>

#include "contest.hpp"

namespace yoke::bench {

/// One case on one space. yoke's entry comes first.
struct Contest {
  ExecutionSpace exec;
  std::vector<Entry> entries;
  bool sampled;  ///< Whether it belongs to the sample of products.
};

/// A row for each peer of each contest, and a summary of the sample.
std::string report(const std::vector<Contest>& contests);

}  // namespace yoke::bench

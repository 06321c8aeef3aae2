#pragma once

#include <vector>

#include "common/results.hpp"
#include "peer.hpp"

namespace yoke::bench {

struct Entry {
  Result result;
  std::optional<double>
      difference;  ///< From yoke's outputs, relative to their norm. None if it does other work.

  /// Whether the bits are the promised ones, and any difference and error are only rounding's.
  bool right() const;
};

/// Checks and times yoke, which comes first, and each peer that has the operation, in turns.
std::vector<Entry> run_contest(const Case& what, const ExecutionSpace& exec,
                               const std::vector<Peer>& peers);

}  // namespace yoke::bench

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "operations.hpp"
#include "run.hpp"
#include "timing.hpp"

namespace yoke::bench {

/// One library's time for one case on one backend.
struct Result {
  Case what;
  std::string backend;
  std::string library;
  int threads;
  MemorySpace memory;
  Timing timing;
  double bytes;
  double flops;
  std::optional<bool> same_bits;
  std::optional<double> seconds_with_transfers;
  /// Against double precision, where no bits are promised.
  std::optional<double> error = std::nullopt;

  /// "3012 GB/s" or "51200 GFLOP/s", whichever the operation is judged by.
  std::string rate_text() const;
};

/// A run on this machine with these spaces, with no rows yet.
Run empty_run(const std::vector<ExecutionSpace>& spaces);

Run run_of(const std::vector<ExecutionSpace>& spaces, const std::vector<Result>& results);

/// The GPU that the first `cuda` space uses, or else the machine's first.
std::optional<GpuInfo> gpu_of(const std::vector<ExecutionSpace>& spaces);

}  // namespace yoke::bench

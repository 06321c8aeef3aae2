#pragma once

// What a results file holds. One that was read may come from anywhere, so its texts may be
// anything.

#include <optional>
#include <string>
#include <vector>

#include "shape.hpp"

namespace yoke::bench {

/// One measurement. The members are the file's keys.
struct Row {
  std::string op;
  std::string type;
  Shape shape;
  std::string backend;
  std::string library = "yoke";
  std::optional<Index> threads;
  std::string memory;
  std::string math = "exact";
  std::string transposes = "NN";
  double beta = 0;
  double seconds = 0;
  double spread = 0;
  double gbytes_per_s = 0;
  double gflops_per_s = 0;
  std::optional<bool> same_bits;
  std::optional<double> seconds_with_transfers;
  std::optional<double> error;

  // Only the lab sets these.
  std::string experiment;
  std::string variant;
  std::optional<double> parameter;
  std::optional<double> occupancy;

  /// Sets the time, and the rates that follow from it.
  void set_time(double median, double relative_spread, double bytes, double flops) {
    seconds = median;
    spread = relative_spread;
    gbytes_per_s = bytes / median / 1e9;
    gflops_per_s = flops / median / 1e9;
  }
};

struct Machine {
  std::string cpu;
  std::optional<Index> threads;
  std::optional<std::string> gpu;
  std::string instruction_set;
};

struct Run {
  std::string name;  ///< From the file's, and not stored in it.
  Machine machine;
  std::vector<std::string> notes;  ///< What was left out.
  std::vector<Row> rows;
};

}  // namespace yoke::bench

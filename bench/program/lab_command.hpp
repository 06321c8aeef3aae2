#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "report/outputs.hpp"

namespace yoke::bench {

struct LabOptions {
  std::vector<std::string> experiments;  ///< If empty, all.
  std::vector<std::string> backends;     ///< If empty: `cpu`, and a GPU if there is one.
  std::optional<std::string> size;
  OutputFiles files;
};

/// "size, threads, ...".
std::string experiment_names();

/// Runs each experiment, and prints it as it ends. Returns whether all the bits were right. Throws
/// for bad options.
bool run_lab(const LabOptions& options, std::ostream& out);

}  // namespace yoke::bench

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/run.hpp"

namespace yoke::bench {

/// The files that a command is asked to write.
// NOLINTBEGIN(readability-redundant-member-init): g++ else warns when a list omits one.
struct OutputFiles {
  std::optional<std::string> json = {};  ///< Of one run only.
  std::optional<std::string> html = {};
  std::optional<std::string> csv = {};
  const char* html_option = "--html";

  /// Throws now, before any work, if one cannot be written, if two are the same, or if a page or a
  /// table would replace one of the `inputs` or any other results file.
  void check(const std::vector<std::string>& inputs = {}) const;

  void write(const std::vector<Run>& runs) const;
};
// NOLINTEND(readability-redundant-member-init)

/// Reads every file before it writes any. Each run is named after its file, and no two alike.
void run_report(const std::vector<std::string>& inputs, const OutputFiles& outputs);

}  // namespace yoke::bench

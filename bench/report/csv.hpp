#pragma once

#include <string>
#include <vector>

#include "common/run.hpp"

namespace yoke::bench {

/// One row to a line, with its machine, and with the file's keys as headings.
std::string csv_text(const std::vector<Run>& runs);

}  // namespace yoke::bench

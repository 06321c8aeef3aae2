#pragma once

#include <string>
#include <vector>

#include "common/run.hpp"

namespace yoke::bench {

/// One HTML page that loads nothing and runs no script.
std::string page_text(const std::vector<Run>& runs);

}  // namespace yoke::bench

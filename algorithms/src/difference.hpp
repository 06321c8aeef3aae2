#pragma once

#include <vector>

#include "yoke/compare.hpp"

namespace yoke::detail {

/// Sets a report's counts and differences. Any NaN equals any other. Throws unless both calls named
/// the same outputs.
void find_differences(const std::vector<Sample>& expected, const std::vector<Sample>& found,
                      BackendReport& report);

}  // namespace yoke::detail

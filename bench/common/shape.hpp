#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "yoke/core/config.hpp"

namespace yoke::bench {

using Shape = std::vector<Index>;

/// Reads a size as people type it: 1000000, 1e6, 2^20, 1M, 64Ki or 512x256x128. Throws if it is
/// not one, or if a part is below 1.
Shape parse_shape(std::string_view text);

/// "2^26" for a long vector of such a length, and otherwise "1000" or "512x512".
std::string shape_text(const Shape& shape);

}  // namespace yoke::bench

#pragma once

// Numbers and names as a report writes them.

#include <string>
#include <string_view>
#include <vector>

#include "figure.hpp"

namespace yoke::bench {

/// Three significant digits, or all those before the point: "0.0123", "12.3", "4,321".
std::string amount_text(double value);

/// "2^17" for a large power of two, and else "512" or "0.25".
std::string count_text(double value);

/// "12.3 GB/s", "87%" or "2^17".
std::string value_text(double value, const Axis& axis);

/// "Bandwidth, GB/s".
std::string axis_text(const Axis& axis);

/// "12.3×".
std::string times_text(double ratio);

/// "12.3 µs".
std::string duration_text(double seconds);

/// "a, b and c".
std::string list_text(const std::vector<std::string>& parts);

/// At most so many characters of UTF-8, the last an ellipsis if some are lost.
std::string shortened(std::string_view text, std::size_t most);

/// Text that stays text inside HTML or SVG, a quoted attribute included.
std::string escaped(std::string_view text);

}  // namespace yoke::bench

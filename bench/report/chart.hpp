#pragma once

#include <string>

#include "figure.hpp"

namespace yoke::bench {

/// An inline SVG of a figure that has series. It needs the page's style sheet, and no script.
std::string chart_svg(const Figure& figure);

/// A sample of a series, for a legend.
std::string key_svg(const Series& series);

}  // namespace yoke::bench

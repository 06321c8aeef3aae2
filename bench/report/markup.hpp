#pragma once

// What the HTML pages share. They load nothing and run no script.

#include <iosfwd>
#include <string>
#include <string_view>

#include "figure.hpp"

namespace yoke::bench {

/// An element whose text stays text.
std::string element(const char* tag, std::string_view text, std::string_view attributes = "");

/// The head with the style sheet, and the body up to its first heading.
void start_page(std::ostream& out, std::string_view title, std::string_view heading);

void write_findings(std::ostream& out, const Figure& figure);

/// A card with a figure's legend, chart and findings.
void write_figure(std::ostream& out, const Figure& figure);

}  // namespace yoke::bench

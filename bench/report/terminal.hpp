#pragma once

#include <string>

#include "figure.hpp"

namespace yoke::bench {

/// A figure as its findings and a table.
std::string terminal_text(const Figure& figure);

}  // namespace yoke::bench

#pragma once

#include <string>
#include <vector>

#include "yoke/solvers.hpp"

namespace yoke::bench {

/// Where a square matrix has entries, on a coarse grid.
struct PatternPicture {
  Index side = 0;
  std::vector<bool> filled;  ///< By rows.
};

/// What `yoke solve` found. Every text is plain.
struct SolveSummary {
  std::string file;
  std::vector<std::string> sentences;
  std::vector<std::vector<std::string>> table;  ///< The headings come first.
  PatternPicture pattern;
  std::vector<solvers::Progress> history;
  double tolerance = 0;
};

std::string solve_page_text(const SolveSummary& summary);

}  // namespace yoke::bench

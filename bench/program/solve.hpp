#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "yoke/solvers.hpp"

namespace yoke::bench {

struct SolveOptions {
  std::string matrix;
  std::optional<std::string> side;
  std::string method = "auto";
  std::string preconditioner = "none";
  std::string type = "f64";
  std::optional<double> tolerance;
  solvers::Options solver;
  int block_rows = 3;
  std::vector<std::string> backends;
  std::optional<std::string> html;
};

struct Verdict {
  bool converged;
  bool same_bits;
};

/// Solves on each backend, and prints the table. Throws for bad options and files.
Verdict run_solve(const SolveOptions& options, std::ostream& out);

}  // namespace yoke::bench

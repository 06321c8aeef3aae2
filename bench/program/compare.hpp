#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "common/operations.hpp"
#include "report/outputs.hpp"

namespace yoke::bench {

struct CompareOptions {
  Selection selection;
  std::vector<std::string> backends;
  MemorySpace memory = MemorySpace::device;
  OutputFiles files;
};

/// The spaces of these names. With none: `cpu` and a GPU, or else `serial` and `cpu`, with a note.
std::vector<ExecutionSpace> choose_spaces(const std::vector<std::string>& names, std::ostream& out);

/// Times and checks each case on each backend, and prints the table.
/// Returns whether all the bits were equal. Throws for bad options.
bool run_compare(const std::vector<Operation>& catalogue, const CompareOptions& options,
                 std::ostream& out);

}  // namespace yoke::bench

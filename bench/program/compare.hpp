#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "common/operations.hpp"
#include "report/outputs.hpp"

namespace yoke::bench {

struct CompareOptions {
  Selection selection;
  std::vector<std::string> backends;  ///< If empty: `cpu` and a GPU, or else `serial` and `cpu`.
  MemorySpace memory = MemorySpace::device;
  OutputFiles files;
};

/// Times and checks each case on each backend, and prints the table.
/// Returns whether all the bits were equal. Throws for bad options.
bool run_compare(const std::vector<Operation>& catalogue, const CompareOptions& options,
                 std::ostream& out);

}  // namespace yoke::bench

#pragma once

#include <iosfwd>
#include <vector>

#include "common/ceilings.hpp"
#include "common/results.hpp"

namespace yoke::bench {

/// One case, with a result for each space.
struct ComparedCase {
  std::vector<Result> results;
  std::string reference;  ///< The backend whose bits the others were held against.
};

void print_comparison(std::ostream& out, const std::vector<ExecutionSpace>& spaces,
                      const std::vector<Ceilings>& ceilings,
                      const std::vector<ComparedCase>& cases);

}  // namespace yoke::bench

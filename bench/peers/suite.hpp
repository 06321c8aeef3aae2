#pragma once

#include <string>
#include <vector>

#include "common/operations.hpp"

namespace yoke::bench {

/// All that `yoke-peers` offers.
std::vector<Operation> contested_operations();

/// Products of the shapes and types that docs/performance.md lists, beyond the default ones.
std::vector<Case> product_suite(const std::vector<Operation>& catalogue);

/// 40 seeded products with any transposes, whose sides are log-uniform from 256 to 8192.
std::vector<Case> product_sample(const std::vector<Operation>& catalogue, Type type,
                                 std::uint32_t seed);

/// The names that `named_suite` takes.
std::vector<std::string> suite_names();

/// The cases behind one of the tables in docs/performance.md.
std::vector<Case> named_suite(const std::vector<Operation>& catalogue, const std::string& name,
                              Type type);

}  // namespace yoke::bench

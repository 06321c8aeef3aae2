#pragma once

#include <filesystem>
#include <string>

#include "run.hpp"

namespace yoke::bench {

/// The text of a results file, in format 1.
std::string results_text(const Run& run);

/// Throws, naming the file and the fault, unless it is whole, at most 64 MiB, and in a format that
/// this release knows. Keys that it does not know are passed over.
Run read_results(const std::filesystem::path& file);

}  // namespace yoke::bench

#pragma once

#include <string_view>
#include <vector>

#include "yoke/backends/kernel_table.hpp"

namespace yoke::detail::cpu {

struct InstructionSet {
  std::string_view name;
  const KernelTable* kernels;
};

/// The compiled instruction sets that this CPU has, best first. The last is always "portable".
std::vector<InstructionSet> usable_instruction_sets();

}  // namespace yoke::detail::cpu

#pragma once

#include <string_view>
#include <vector>

#include "yoke/backends/host_backend.hpp"
#include "yoke/backends/kernel_table.hpp"

namespace yoke::detail::cpu {

struct InstructionSet {
  std::string_view name;
  const KernelTable* kernels;
  LoopTarget loop_target;
};

/// The compiled instruction sets that this CPU has, best first. The last is always "portable".
std::vector<InstructionSet> usable_instruction_sets();

}  // namespace yoke::detail::cpu

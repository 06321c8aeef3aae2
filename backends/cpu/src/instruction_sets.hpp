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

/// Whether software prefetches help where the hardware's fall short, as on a stream that is only
/// written. Intel's cores gain up to a third, and AMD's lose as much.
bool gains_from_prefetching_streams();

}  // namespace yoke::detail::cpu

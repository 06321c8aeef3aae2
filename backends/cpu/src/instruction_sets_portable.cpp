#include "instruction_sets.hpp"

namespace yoke::detail::cpu {

namespace portable {
extern const KernelTable table;
}

std::vector<InstructionSet> usable_instruction_sets() {
  return {{"portable", &portable::table, LoopTarget::portable}};
}

bool gains_from_prefetching_streams() { return false; }

}  // namespace yoke::detail::cpu

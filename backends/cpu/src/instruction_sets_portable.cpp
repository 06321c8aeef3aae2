#include "instruction_sets.hpp"

namespace yoke::detail::cpu {

namespace portable {
extern const KernelTable table;
}

std::vector<InstructionSet> usable_instruction_sets() {
  return {{"portable", &portable::table, LoopTarget::portable}};
}

}  // namespace yoke::detail::cpu

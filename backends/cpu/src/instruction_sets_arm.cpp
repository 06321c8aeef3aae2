#include "instruction_sets.hpp"

namespace yoke::detail::cpu {

namespace neon {
extern const KernelTable table;
}
namespace portable {
extern const KernelTable table;
}

// Every AArch64 processor has NEON, so users' loops need no clone for it.
std::vector<InstructionSet> usable_instruction_sets() {
  return {{"neon", &neon::table, LoopTarget::portable},
          {"portable", &portable::table, LoopTarget::portable}};
}

bool gains_from_prefetching_streams() { return false; }

}  // namespace yoke::detail::cpu

#include "instruction_sets.hpp"

namespace yoke::detail::cpu {

namespace avx512 {
extern const KernelTable table;
}
namespace avx2 {
extern const KernelTable table;
}
namespace portable {
extern const KernelTable table;
}

std::vector<InstructionSet> usable_instruction_sets() {
  __builtin_cpu_init();  // A global Array may be built before libgcc's own constructor has run.
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512f") &&
                          __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  std::vector<InstructionSet> sets;
  if (has_avx512) sets.push_back({"avx512", &avx512::table, LoopTarget::avx512});
  if (has_avx2) sets.push_back({"avx2", &avx2::table, LoopTarget::avx2});
  sets.push_back({"portable", &portable::table, LoopTarget::portable});
  return sets;
}

bool gains_from_prefetching_streams() {
  __builtin_cpu_init();
  return __builtin_cpu_is("intel");
}

}  // namespace yoke::detail::cpu

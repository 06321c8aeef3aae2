#include "yoke/cpu/backend.hpp"

#include "hardware.hpp"
#include "instruction_sets.hpp"
#include "yoke/backends/host_backend.hpp"
#include "yoke/backends/machine.hpp"
#include "yoke/core/message.hpp"
#include "yoke/core/pool.hpp"
#include "yoke/core/settings.hpp"

namespace yoke {
namespace detail::cpu {
namespace {

InstructionSet chosen_instruction_set() {
  const std::string forced = setting("YOKE_ISA");
  std::string names;
  for (const InstructionSet& set : usable_instruction_sets()) {
    if (forced.empty() || forced == set.name) return set;
    names += join(names.empty() ? "" : ", ", set.name);
  }
  const bool exists = forced == "avx512" || forced == "avx2" || forced == "neon";
  fail("cpu: YOKE_ISA is \"", environment("YOKE_ISA"), "\", which ",
       exists ? "this CPU cannot run" : "yoke has no kernels for", "; use one of ", names);
}

}  // namespace

std::shared_ptr<Backend> make_backend(std::optional<int> threads) {
  const int count = threads ? *threads : default_threads();
  const InstructionSet set = chosen_instruction_set();
  cache_bytes();  // A bad YOKE_CACHES is refused here, and not in the midst of an operation.
  return std::make_shared<HostBackend>(BackendKind::cpu, "cpu:" + std::to_string(count),
                                       *set.kernels, count, set.loop_target);
}

}  // namespace detail::cpu

CpuInfo cpu_info() {
  namespace cpu = detail::cpu;
  CpuInfo info{.name = cpu::processor_name(),
               .cores = cpu::physical_cores(),
               .threads = cpu::default_threads(),
               .instruction_set = std::string(cpu::chosen_instruction_set().name),
               .instruction_sets = {},
               .cache_bytes = cpu::cache_bytes(),
               .memory_bytes = detail::host_memory_bytes()};
  for (const auto& set : cpu::usable_instruction_sets()) {
    info.instruction_sets.emplace_back(set.name);
  }
  return info;
}

}  // namespace yoke

#include "reference.hpp"

#include "yoke/core/message.hpp"

namespace yoke::bench {

Reference reference_for(const Case& what, double flops) {
  constexpr double most_serial_flops = 2e8;
  const int threads = select_space("cpu").threads();
  const ExecutionSpace exec = select_space(
      flops <= most_serial_flops ? "serial" : detail::join("cpu:", threads > 1 ? threads - 1 : 2));
  Stage stage(exec, MemorySpace::host);
  return {to_string(exec.kind()), stage.run_once(what.bind(stage).run)};
}

}  // namespace yoke::bench

#include "reference.hpp"

#include "yoke/core/message.hpp"

namespace yoke::bench {

Reference reference_for(const std::function<Work(Stage&)>& bind, bool on_serial,
                        int timed_threads) {
  const ExecutionSpace exec = select_space(
      on_serial ? "serial" : detail::join("cpu:", timed_threads > 1 ? timed_threads - 1 : 2));
  Stage stage(exec, MemorySpace::host);
  return {to_string(exec.kind()), stage.run_once(bind(stage).run)};
}

Reference reference_for(const Case& what, double flops) {
  constexpr double most_serial_flops = 2e8;
  return reference_for([&](Stage& stage) { return what.bind(stage); }, flops <= most_serial_flops,
                       select_space("cpu").threads());
}

}  // namespace yoke::bench

#include "yoke/detail/launch.hpp"

#include "yoke/core/message.hpp"
#include "yoke/detail/checks.hpp"
#include "yoke/parallel_scan.hpp"

namespace yoke::detail {

void check_result(const ExecutionSpace& exec, const char* label, const Operand* queued) {
  Checks(exec, label).result(queued);
}

void check_scan(const ExecutionSpace& exec, const char* label, const Operand& from,
                const Operand& to) {
  const Checks checks(exec, label);
  checks.elementwise_input(from, to);
  checks.writable(to);
}

void refuse_gpu(const Backend& backend, const char* label) {
  fail(
      label != nullptr ? label : Activity::current(), " on ", backend.name(),
      ": the file that launches this kernel has no GPU code; add it with yoke_add_kernels and without HOST_ONLY, or launch on serial or cpu");
}

}  // namespace yoke::detail

#include "yoke/exact_sum.hpp"

#include "yoke/backends/kernel_table.hpp"
#include "yoke/detail/checks.hpp"
#include "yoke/detail/plan_loops.hpp"

namespace yoke::detail {

template <Real T>
void sum_exactly(const ExecutionSpace& exec, const Operand& x, const Operand* y,
                 const ExactResult& result) {
  const char* const operation = y != nullptr ? "exact_dot" : "exact_sum";
  const Operand& second = y != nullptr ? *y : x;
  const Checks checks(exec, operation);
  checks.same_shape(x, second);
  for (const Operand* input : {&x, &second}) {
    result.queued != nullptr ? checks.separate_input(*input, *result.queued)
                             : checks.reachable(*input);
  }
  checks.result(result.queued);

  ExactSumJob<T> job{};
  const auto start = plan_loops(job.nest, Order::memory, x, second);
  job.products = y != nullptr;
  job.to_caller = result.queued == nullptr;
  job.rounded = result.rounded;
  job.x = static_cast<const T*>(x.data) + start.of[0];
  job.y = static_cast<const T*>(second.data) + start.of[1];
  job.result = job.to_caller ? result.variable : result.queued->data;
  dispatch(exec.backend(), operation, job);
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(sum_exactly)

}  // namespace yoke::detail

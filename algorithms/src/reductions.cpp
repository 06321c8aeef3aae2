#include "yoke/reductions.hpp"

#include "checks.hpp"
#include "plan_walk.hpp"
#include "yoke/backends/kernel_table.hpp"

namespace yoke::detail {
namespace {

const char* name_of(Reduction reduction) {
  switch (reduction) {
    case Reduction::sum: return "sum";
    case Reduction::dot: return "dot";
    case Reduction::norm1: return "norm1";
    case Reduction::norm2: return "norm2";
    case Reduction::norm_max: return "norm_max";
    case Reduction::minimum: return "minimum";
    case Reduction::maximum: return "maximum";
    case Reduction::argmax_abs: return "argmax_abs";
  }
  return "reduction";
}

/// Extremes are the same in any order, so they may follow memory.
Order order_of(Reduction reduction) {
  const bool extreme = reduction == Reduction::norm_max || reduction == Reduction::minimum ||
                       reduction == Reduction::maximum;
  return extreme ? Order::memory : Order::subscripts;
}

}  // namespace

template <Real T>
void reduce(const ExecutionSpace& exec, Reduction reduction, const Operand& x, const Operand& y,
            const Operand* queued, void* returned) {
  const Checks checks(exec, name_of(reduction));
  const auto check_input = [&](const Operand& input) {
    queued != nullptr ? checks.separate_input(input, *queued) : checks.reachable(input);
  };
  checks.same_shape(x, y);
  check_input(x);
  if (reduction == Reduction::dot) check_input(y);
  checks.result(queued);

  const PlannedWalk<2> plan = plan_walk<2>({&x, &y}, order_of(reduction));
  submit(exec.backend(), name_of(reduction), 0, exec.backend().kernels().of<T>().reduce,
         ReductionJob<T>{reduction, plan.start<T>(0), plan.start<T>(1), plan.walk,
                         queued != nullptr ? queued->data : returned, queued == nullptr});
}

template void reduce<float>(const ExecutionSpace&, Reduction, const Operand&, const Operand&,
                            const Operand*, void*);
template void reduce<double>(const ExecutionSpace&, Reduction, const Operand&, const Operand&,
                             const Operand*, void*);

}  // namespace yoke::detail

#include "yoke/sum_along.hpp"

#include <algorithm>

#include "yoke/core/message.hpp"
#include "yoke/detail/elementwise.hpp"

namespace yoke::detail {

template <Real T>
void sum_lines(const ExecutionSpace& exec, int axis, const Operand& x, const Operand& out) {
  constexpr const char* operation = "sum_along";
  if (axis < 0 || axis >= x.rank) {
    fail(operation, ": ", describe(x), " has rank ", x.rank, ", and so no axis ", axis);
  }
  Operand starts = x;
  std::shift_left(starts.extents + axis, starts.extents + x.rank, 1);
  std::shift_left(starts.strides + axis, starts.strides + x.rank, 1);
  --starts.rank;
  if (!std::equal(starts.extents, starts.extents + starts.rank, out.extents)) {
    refuse_shapes(operation, x, out, join("out must have x's shape without axis ", axis).c_str());
  }
  const Checks checks(exec, operation);
  checks.separate_input(x, out);
  checks.writable(out);
  if (x.size() == 0)
    return run_formula<T>(exec, operation, Formula::fill, T{0}, out, T{0}, out, out);

  AxisSumJob<T> job{};
  const auto start = plan_loops(job.nest, Order::memory, out, starts);
  job.out = static_cast<T*>(out.data) + start.of[0];
  job.x = static_cast<const T*>(x.data) + start.of[1];
  job.length = x.extents[axis];
  job.stride = job.length > 1 ? x.strides[axis] : 1;
  dispatch(exec.backend(), operation, job);
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(sum_lines)

}  // namespace yoke::detail

#include "yoke/solve_batched.hpp"

#include "yoke/copy.hpp"
#include "yoke/core/message.hpp"
#include "yoke/matrix.hpp"

namespace yoke::detail {

template <Real T>
void solve_systems(const ExecutionSpace& exec, const Operand& matrices, const Operand& sides,
                   const Operand& status) {
  constexpr const char* operation = "solve_batched";
  const Index count = matrices.extents[0];
  const Index n = matrices.extents[1];
  if (matrices.extents[2] != n)
    fail(operation, ": ", describe_shape(matrices), "; each must be square");
  if (sides.extents[0] != count || sides.extents[1] != n) {
    refuse_shapes(operation, matrices, sides, "each matrix must have a side as long as its rows");
  }
  if (status.size() != count)
    refuse_shapes(operation, matrices, status, "each matrix must have a status");
  const Checks checks(exec, operation);
  for (const Operand* output : {&matrices, &sides, &status}) checks.writable(*output);
  checks.separate_input(matrices, sides);
  checks.separate_input(matrices, status);
  checks.separate_input(sides, status);
  if (count == 0) return;
  if (n == 0) {
    const Index solved = 0;
    return fill_with_bytes(exec, &solved, status);
  }

  Array<T> spare(uninitialized, exec, {n > most_small_unknowns ? count * n : 0}, operation);
  dispatch(
      exec.backend(), operation,
      SolveJob<T>{as_matrix<T>(matrices), matrices.strides[0], as_matrix<T>(sides), status.data,
                  status.strides[0], status.element_bytes == sizeof(Index), spare.data()});
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(solve_systems)

}  // namespace yoke::detail

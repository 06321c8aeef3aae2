#include <yoke/yoke.hpp>

double rounding_error(const yoke::ExecutionSpace& exec, double x, double square);

int main() {
  const yoke::ExecutionSpace exec = yoke::select_space();
  const bool can_fuse =
      exec.kind() == yoke::BackendKind::cuda || yoke::cpu_info().instruction_set != "portable";
  const double x = 1 + 0x1p-30;
  return !can_fuse || rounding_error(exec, x, x * x) == 0x1p-60 ? 0 : 1;
}

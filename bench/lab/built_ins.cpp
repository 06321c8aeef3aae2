// The experiments that run only built-in operations: size, threads and roofline.

#include <algorithm>
#include <cmath>

#include "lab.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

Index root_of(Index elements, int rank) {
  return std::llround(std::pow(static_cast<double>(elements), 1.0 / rank));
}

/// A shape in doubles whose operands are beyond the caches.
Shape large_shape(const Lab& lab, const Family& family) {
  constexpr Index sparse_row_doubles = 16;  // Seven values and positions, and x and y.
  constexpr Index batch_side = 8;
  const Index doubles = lab.floats() / 2;
  if (&family == &sparse_family) return {doubles / sparse_row_doubles};
  if (family.batched)
    return {doubles / batch_side / batch_side, batch_side, batch_side, batch_side};
  const Index side =
      family.counts_flops ? lab.product_side(4096) : root_of(doubles, family.array_rank);
  return Shape(family.sides, side);  // NOLINT(modernize-return-braced-init-list): that is a list.
}

}  // namespace

void size_experiment(Lab& lab) {
  constexpr Index least_length = 1 << 10;
  for (Index length = least_length; length <= lab.floats(); length *= 2) {
    lab.run_case(built_in_case("axpy", Type::f32, length), lab.spaces(), true);
  }
  for (Index length = least_length; length <= lab.floats() / 2; length *= 2) {
    lab.run_case(built_in_case("dot", Type::f64, length), lab.spaces(), true);
  }
  for (Index side = 8; side <= lab.product_side(4096); side *= 2) {
    lab.run_case(built_in_case("gemm", Type::f64, side), lab.spaces(), true);
  }
}

void threads_experiment(Lab& lab) {
  std::vector<ExecutionSpace> teams;
  const int all = lab.cpu().threads();
  // 1, 2, 3, 4, 6, 8, 12, 16 and so on.
  for (int threads = 1; threads < all;
       threads += std::max(threads / (threads % 3 == 0 ? 3 : 2), 1)) {
    teams.push_back(select_space(detail::join("cpu:", threads)));
  }
  teams.push_back(lab.cpu());

  // One thread must do the same work as all.
  lab.run_case(built_in_case("axpy", Type::f64, lab.floats() / 2), teams, false);
  lab.run_case(built_in_case("stencil", Type::f64, root_of(lab.floats() / 2, 3)), teams, false);
  lab.run_case(built_in_case("gemm", Type::f64, std::min(lab.product_side(4096), Index{1536})),
               teams, false);
}

void roofline_experiment(Lab& lab) {
  // A shared CPU's speed drifts, so its ceilings are probed between the operations too.
  constexpr int operations_per_probe = 4;
  int done = 0;
  for (const Operation& operation : lab_operations()) {
    // The first is gemm, and the others move the bytes that `segmented` does.
    if (operation.name == "matmul" || operation.name.starts_with("segmented_")) continue;
    if (done++ % operations_per_probe == 0) lab.ceilings(lab.cpu());
    lab.run_case({&operation, Type::f64, large_shape(lab, *operation.family)}, lab.spaces(), false);
  }
  for (const ExecutionSpace& exec : lab.spaces()) {
    // A ceiling is a rate, so its row tells of one second at that rate.
    const Ceilings ceilings = lab.ceilings(exec);
    lab.add(exec, {"ceiling", Type::f64, {1}, variants::bandwidth}, {1, 0},
            ceilings.bytes_per_second, 0, std::nullopt);
    lab.add(exec, {"ceiling", Type::f64, {1}, variants::arithmetic}, {1, 0}, 0,
            ceilings.double_flops, std::nullopt);
  }
}

}  // namespace yoke::bench

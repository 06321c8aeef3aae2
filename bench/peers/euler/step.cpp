// The example's own solver, on a random gas.

#include "../../../examples/euler/solver.hpp"
#include "euler.hpp"

namespace yoke::bench {
namespace {

constexpr Family euler_family{3, 3, false, {64, 128, 64, 128}};

/// A step reads and writes each field of a cell about this often.
constexpr double passes = 29;

template <class T>
Work bind_step(Stage& stage, const Shape& shape) {
  const euler::Mesh mesh{euler_blocks(shape), euler_block_side};
  const auto from = stage.input<T, 5>(mesh.extents(), [](View<T> values) {
    constexpr Index cells = euler_block_side * euler_block_side * euler_block_side;
    constexpr T means[euler::fields] = {1, 0, 0, 0, 3};
    Random random(fill_seed, 0);
    for (Index i = 0; i < values.size(); ++i) {
      values(i) = means[i / cells % euler::fields] + (random.uniform<T>() - T(0.5)) / 2;
    }
  });
  const auto to = stage.output<T, 5>(mesh.extents());
  const auto solver = std::make_shared<euler::Solver<T>>(stage.exec(), mesh);
  return work<T>(stage, to.size(), passes, 0, [=](const ExecutionSpace&) {
    solver->advance(from, solver->longest_step(from), to);
  });
}

}  // namespace

Operation euler_operation() {
  return {"euler", &euler_family, false, bind_step<float>, bind_step<double>};
}

}  // namespace yoke::bench

// Half of the indices take each side of a branch, in runs of a given length. The sides cost the
// same, so the work never changes. A run shorter than a warp makes each warp go through both.

#include "lab.hpp"

namespace yoke::bench {
namespace {

constexpr int steps = 1024;
constexpr int longest_run_bits = 7;

void branch(const ExecutionSpace& exec, View<const float> x, View<float> y, int run_bits) {
  parallel_for(exec, "branch", x.size(), YOKE_KERNEL((Index i) {
                 // Two bounded maps, unlike enough that no compiler merges them.
                 float value = x(i);
                 if ((i >> run_bits) % 2 == 0) {
                   for (int step = 0; step < steps; ++step) value = yoke::fma(value, value, -1.9F);
                 } else {
                   for (int step = 0; step < steps; ++step)
                     value = yoke::fma(value, 0.999F, 0.001F);
                 }
                 y(i) = value;
               }));
}

}  // namespace

void divergence_experiment(Lab& lab) {
  for (const ExecutionSpace& exec : lab.spaces()) {
    // The CPU must check the GPU's points too, and each takes it a microsecond or two.
    const Index most = Index{lab.cpu().threads()} << (exec.kind() == BackendKind::cuda ? 17 : 12);
    const Index count = std::min({lab.floats(), most, Index{1} << 21});
    for (int run_bits = 0; run_bits <= longest_run_bits; ++run_bits) {
      const Binder bind = [=](Stage& stage) {
        const auto x = stage.input<float>({count});
        const auto y = stage.output<float>({count});
        return work<float>(stage, count, 2, 2 * steps,
                           [=](const ExecutionSpace& on) { branch(on, x, y, run_bits); });
      };
      lab.run(exec, {"branch", Type::f32, {count}, "", 1 << run_bits}, bind,
              lab.expected(bind, 2.0 * steps * static_cast<double>(count)));
    }
  }
}

}  // namespace yoke::bench

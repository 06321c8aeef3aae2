// Neighbouring indices negate floats that are a stride apart, or that start off a cache line's
// edge. Only the floats that are used count as bytes moved.

#include "lab.hpp"

namespace yoke::bench {
namespace {

constexpr Index most_stride = 32;  // 128 bytes: a GPU's cache line, and two of a CPU's.

void negate(const ExecutionSpace& exec, View<const float> x, View<float> y, Index count,
            Index stride, Index offset) {
  parallel_for(exec, "negate", count,
               YOKE_KERNEL((Index i) { y(offset + i * stride) = -x(offset + i * stride); }));
}

void run_pattern(Lab& lab, const char* variant, Index parameter, Index stride, Index offset) {
  const Index length = lab.floats();
  const Index count = (length - most_stride) / stride;
  const auto bind = [=](bool built_in) {
    return [=](Stage& stage) {
      const auto x = stage.input<float>({length});
      const auto y = stage.updated<float>({length});  // The gaps must keep their values.
      return work<float>(stage, count, 2, 1, [=](const ExecutionSpace& exec) {
        if (!built_in) return negate(exec, x, y, count, stride, offset);
        const auto used = between(offset, offset + (count - 1) * stride + 1, stride);
        axpby(exec, -1, slice(x, used), 0, slice(y, used));
      });
    };
  };
  const Outputs expected = lab.expected(bind(true), static_cast<double>(length));
  for (const ExecutionSpace& exec : lab.spaces()) {
    lab.run(exec, {"negate", Type::f32, {count}, variant, parameter}, bind(false), expected);
  }
}

}  // namespace

void coalescing_experiment(Lab& lab) {
  for (Index stride = 1; stride <= most_stride; stride *= 2) {
    run_pattern(lab, variants::stride, stride, stride, 0);
  }
  for (const Index offset : {0, 1, 4, 8, 12, 16, 20, 24, 31, 32}) {
    run_pattern(lab, variants::offset, offset, 1, offset);
  }
}

}  // namespace yoke::bench

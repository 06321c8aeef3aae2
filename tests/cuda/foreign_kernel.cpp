// A kernel file with machine code for one GPU only, which is not the one at hand.

#include <cstdio>

#include "yoke/yoke.hpp"

int main() {
  const yoke::ExecutionSpace gpu = yoke::select_space();
  yoke::Array<float> x(gpu, {10});
  const auto v = x.view();
  try {
    yoke::parallel_for(gpu, "step", v.size(), YOKE_KERNEL((yoke::Index i) { v(i) = 1; }));
  } catch (const yoke::Error& error) {
    std::puts(error.what());
    return yoke::sum(gpu, x) == 0 ? 0 : 1;
  }
  return 1;
}

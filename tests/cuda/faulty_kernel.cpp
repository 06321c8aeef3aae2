// A user's kernel that fails on the GPU, by taking scratch that it did not reserve.

#include <cstdio>

#include "yoke/yoke.hpp"

int main() {
  const yoke::ExecutionSpace gpu = yoke::select_space();
  yoke::Array<float> x(gpu, {1000});
  try {
    yoke::parallel_blocks(gpu, "greedy", yoke::Grid<1>({1}, {1}),
                          YOKE_KERNEL((yoke::Block<1>& block) {
                            const auto tile = block.scratch<float>(8);
                            block.once([&] { tile(0) = 1; });
                          }));
    gpu.fence();
  } catch (const yoke::Error& error) {
    std::puts(error.what());
    return 0;
  }
  return 1;
}

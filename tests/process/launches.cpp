// Launches each pattern, and counts the heap allocations. With YOKE_PROFILE or a tracing tool, it
// is what they observe.

#include <cstdio>
#include <vector>

#include "heap_count.hpp"
#include "yoke/yoke.hpp"

using yoke::Index;

namespace {

void launch_each(const yoke::ExecutionSpace& exec, yoke::View<int> x) {
  const auto read = YOKE_KERNEL((Index i) { return x(i); });
  yoke::parallel_for(exec, "a label too long for a small string", x.size(),
                     YOKE_KERNEL((Index i) { x(i) = 1; }));
  yoke::parallel_reduce(exec, "count", x.size(), yoke::Sum<int>{}, read);
  yoke::parallel_scan(exec, "number", x.size(), yoke::Scan::inclusive, yoke::Sum<int>{}, read,
                      YOKE_KERNEL((Index i, int sum) { x(i) = sum; }));
  yoke::parallel_blocks(
      exec, "tiles", yoke::Grid<1>({8}, {32}).with_scratch<int>(1000),
      YOKE_KERNEL((yoke::Block<1>& block) { block.once([&] { x(block.index(0)) = 0; }); }));
  exec.fence();
}

}  // namespace

int main() {
  const yoke::ExecutionSpace exec = yoke::select_space();
  yoke::Array<int> x(exec, {1 << 18});
  const long to_start = allocations();
  launch_each(exec, x.view());
  const long before = allocations();
  for (int round = 0; round < 4; ++round) launch_each(exec, x.view());
  const long taken = allocations() - before;

  std::vector<int> values(x.size());
  yoke::copy(exec, x, yoke::view(values));
  std::printf("allocations: %s to start, %ld to launch\n", to_start > 0 ? "some" : "none", taken);
  return values.back() == x.size() ? 0 : 1;
}

// Kernels in regions, in a file that is added REPORT. The profile tells how each ran.

#include "yoke/yoke.hpp"

using yoke::Index;

int main() {
  const yoke::ExecutionSpace exec = yoke::select_space();
  constexpr Index n = 1 << 16;
  yoke::Array<double, 2> table(exec, {20, n});
  yoke::Array<double> totals(exec, {n});
  const auto t = table.view();
  const auto total = totals.view();
  const yoke::Region outer("physics");
  {
    const yoke::Region inner("hydro");
    yoke::parallel_for(exec, "unrolled", n, YOKE_KERNEL((Index i) {
                         const auto column = yoke::slice(t, yoke::all, i);
                         double sum = 0;
                         for (int q = 0; q < 19; ++q) sum += yoke::clamp(column(q), 0, 1);
                         YOKE_ASSERT(sum >= 0);
                         total(i) = sum;
                       }));
  }
  yoke::parallel_for(exec, "searching", n, YOKE_KERNEL((Index i) {
                       double history[64] = {};
                       for (Index q = 0; q < 20 && t(q, i) == 0; ++q) history[(i + q) % 64] += 1;
                       total(i) = history[i % 7];
                     }));
  exec.fence();
}

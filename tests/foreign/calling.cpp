// nvcc builds it, in a target that links OpenMP. Its kernels call a function of another file.

#include <atomic>
#include <cstdio>

#include "yoke/yoke.hpp"

YOKE_FUNCTION double polynomial(double x);

int main() {
  std::atomic<int> threads = 0;
#pragma omp parallel num_threads(2)
  ++threads;

  const double total = yoke::parallel_scan(
      yoke::select_space(), "sum", 2, yoke::Scan::inclusive, yoke::Sum<double>{},
      YOKE_KERNEL((yoke::Index i) { return polynomial(static_cast<double>(i)); }),
      YOKE_KERNEL((yoke::Index, double){}));
  std::printf("%d threads, total %g, %d\n", threads.load(), total, ONLY_FOR_CXX);
}

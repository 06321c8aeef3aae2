// y = 2x + y on a program's own std::vectors, on whichever backend the machine or YOKE_BACKEND
// picks.

#include <cstdio>
#include <vector>
#include <yoke/yoke.hpp>

int main() try {
  const std::size_t n = 1'000'000;
  std::vector<float> x(n);
  std::vector<float> y(n, 1.0F);
  for (std::size_t i = 0; i < n; ++i) x[i] = static_cast<float>(i % 10);

  const yoke::ExecutionSpace exec = yoke::select_space();
  if (exec.memory_space() == yoke::MemorySpace::host) {
    // The CPU works on the vectors in place.
    yoke::axpy(exec, 2.0F, yoke::view(x), yoke::view(y));
  } else {
    // A GPU needs them in its own memory. These lines would also work on the CPU.
    yoke::Array<float> x_there(exec, {n}, "x");
    yoke::Array<float> y_there(exec, {n}, "y");
    yoke::copy(exec, yoke::view(x), x_there);
    yoke::copy(exec, yoke::view(y), y_there);
    yoke::axpy(exec, 2.0F, x_there, y_there);
    yoke::copy(exec, y_there, yoke::view(y));
  }
  exec.fence();

  std::size_t wrong = 0;
  for (std::size_t i = 0; i < n; ++i) wrong += y[i] == 2 * x[i] + 1 ? 0 : 1;
  std::printf("saxpy on %s: y = %g, %g, %g, ...; %zu of %zu wrong\n", exec.name().c_str(), y[0],
              y[1], y[2], wrong, n);
  return wrong == 0 ? 0 : 1;
} catch (const yoke::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// A Kokkos program that hands two steps to yoke: a matrix product, and a dot product whose bits do
// not depend on the backend or the thread count. The Views stay Kokkos's own, and nothing is
// copied.

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>
#include <yoke/kokkos.hpp>
#include <yoke/yoke.hpp>

constexpr int n = 200;

bool run() {
  const Kokkos::DefaultExecutionSpace instance;
  const yoke::ExecutionSpace exec = yoke::share_space(instance);
  std::fprintf(stderr, "Kokkos %s, and yoke on %s\n", instance.name(), exec.name().c_str());

  const Kokkos::View<double**> a("a", n, n);
  const Kokkos::View<double**> b("b", n, n);
  const Kokkos::View<double**> c("c", n, n);
  const Kokkos::RangePolicy<> rows(instance, 0, n);
  Kokkos::parallel_for(
      "fill", rows, KOKKOS_LAMBDA(int i) {
        for (int j = 0; j < n; ++j) {
          a(i, j) = 1.0 / (1 + i + j);
          b(i, j) = 1.0 / (1 + (7 * i + 3 * j) % 11);
        }
      });

  // The two share a queue, so no fence is needed before or after.
  yoke::gemm(exec, 1.0, yoke::from_kokkos(a), yoke::from_kokkos(b), 0.0, yoke::from_kokkos(c));
  double plain = 0;
  Kokkos::parallel_reduce(
      "check", rows,
      KOKKOS_LAMBDA(int i, double& total) {
        for (int j = 0; j < n; ++j) {
          double element = 0;
          for (int k = 0; k < n; ++k) element += a(i, k) * b(k, j);
          total += element * c(i, j);
        }
      },
      plain);

  const double squares = yoke::dot(exec, yoke::from_kokkos(c), yoke::from_kokkos(c));
  std::printf("|AB|^2 = %.17g; by Kokkos's own loops %.9g\n", squares, plain);
  return std::abs(plain / squares - 1) < 1e-12;
}

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return run() ? 0 : 1;
} catch (const yoke::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

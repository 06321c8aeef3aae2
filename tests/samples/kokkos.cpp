// The sample of docs/kokkos.md.

#include "yoke/kokkos.hpp"

#include "support/support.hpp"

namespace test {

TEST_CASE("the manual's sample") {
  const int n = 4;
  const Kokkos::View<double**> a("a", n, n), b("b", n, n), c("c", n, n);
  Kokkos::deep_copy(a, 1.0);
  Kokkos::deep_copy(b, 2.0);
  // sample: kokkos
  const yoke::ExecutionSpace exec = yoke::share_space();  // or share_space(instance)

  // yoke on the Kokkos::Views a, b and c
  yoke::matmul(exec, yoke::from_kokkos(a), yoke::from_kokkos(b), yoke::from_kokkos(c));
  const double total = yoke::sum(exec, yoke::from_kokkos(c));

  // Kokkos on a yoke::Array
  yoke::Array<double, 2> field(exec, {n, n});
  const auto theirs = yoke::to_kokkos(field);  // an unmanaged Kokkos::View
  Kokkos::deep_copy(theirs, 3.0);
  // end sample
  CHECK(total == 8 * n * n);
  CHECK(yoke::sum(exec, field) == 3 * n * n);
}

}  // namespace test

// Runs in Kokkos's default space, whatever YOKE_BACKEND says.

#define DOCTEST_CONFIG_IMPLEMENT
#include "yoke/kokkos.hpp"

#include "support/run_tests.hpp"
#include "support/support.hpp"

namespace test {

/// Sets m(i, j) to 10·i + j, in a kernel of Kokkos's.
template <class Matrix>
void number(const Matrix& m, const Kokkos::DefaultExecutionSpace& instance = {}) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<>(instance, 0, m.extent(0)), KOKKOS_LAMBDA(int i) {
        for (int j = 0; j < static_cast<int>(m.extent(1)); ++j) m(i, j) = 10 * i + j;
      });
}

const std::vector<double> numbered{0, 1, 2, 10, 11, 12};

TEST_CASE_TEMPLATE("Kokkos's views keep their place and layout", L, Kokkos::LayoutLeft,
                   Kokkos::LayoutRight) {
  const ExecutionSpace exec = yoke::share_space();
  const Kokkos::View<double**, L> theirs("theirs", 2, 3);
  number(theirs);
  const auto ours = yoke::from_kokkos(theirs);
  CHECK(ours.layout ==
        (std::is_same_v<L, Kokkos::LayoutLeft> ? Layout::column_major : Layout::row_major));
  CHECK(ours.data() == theirs.data());
  CHECK(ours.memory_space() == exec.memory_space());
  CHECK(download(ours, exec) == numbered);
  CHECK(download(yoke::from_kokkos(Kokkos::subview(theirs, 1, Kokkos::ALL)), exec) ==
        std::vector<double>{10, 11, 12});
  CHECK(download(yoke::from_kokkos(Kokkos::subview(theirs, Kokkos::ALL, 2)), exec) ==
        std::vector<double>{2, 12});
  CHECK(download(yoke::from_kokkos(Kokkos::subview(theirs, 1, 1)), exec) ==
        std::vector<double>{11});

  const Kokkos::View<const double**, L> readable = theirs;
  static_assert(!yoke::Output<decltype(yoke::from_kokkos(readable))>);
  const Kokkos::View<double**, L> padded(Kokkos::view_alloc("padded", Kokkos::AllowPadding), 1001,
                                         1001);
  number(padded);
  const auto corner = Kokkos::subview(padded, std::pair(0, 2), std::pair(0, 3));
  CHECK(download(yoke::from_kokkos(corner), exec) == numbered);
  CHECK(yoke::sum(exec, yoke::from_kokkos(padded)) == 11.0 * 500 * 1001 * 1001);
  CHECK(yoke::sum(exec, yoke::from_kokkos(Kokkos::View<float***, L>())) == 0);
  CHECK(yoke::from_kokkos(Kokkos::View<float* [3][2], L>("fixed", 5)).extents() ==
        yoke::Extents<3>(5, 3, 2));
}

TEST_CASE("Kokkos writes into yoke's arrays and slices") {
  const ExecutionSpace exec = yoke::share_space();
  Array<double, 2> rows(exec, {2, 3});
  Array<double, 2, Layout::column_major> columns(exec, {2, 3});
  Array<double, 2> wide(exec, {2, 6});
  static_assert(std::is_same_v<decltype(yoke::to_kokkos(rows))::array_layout, Kokkos::LayoutRight>);
  static_assert(
      std::is_same_v<decltype(yoke::to_kokkos(columns))::array_layout, Kokkos::LayoutLeft>);
  static_assert(std::is_const_v<decltype(yoke::to_kokkos(std::as_const(rows)))::value_type>);
  CHECK(yoke::to_kokkos(rows).data() == rows.data());
  number(yoke::to_kokkos(rows));
  number(yoke::to_kokkos(columns));
  CHECK(download(rows, exec) == numbered);
  CHECK(download(columns, exec) == numbered);

  const auto odd = yoke::slice(wide, yoke::all, yoke::between(1, 6, 2));
  number(yoke::to_kokkos(odd));
  CHECK(download(wide, exec) == std::vector<double>{0, 0, 0, 1, 0, 2, 0, 10, 0, 11, 0, 12});
  CHECK(yoke::from_kokkos(yoke::to_kokkos(odd)).strides() == odd.strides());

  const auto left = yoke::slice(wide, yoke::all, yoke::between(0, 3));
  CHECK_ERROR("has stride 6, but the Kokkos layout needs 3; use", yoke::to_kokkos(left));
  number(yoke::to_kokkos<Kokkos::DefaultExecutionSpace, Kokkos::LayoutStride>(left));
  CHECK(download(left, exec) == numbered);
  CHECK_ERROR("negative stride", yoke::to_kokkos(yoke::reversed(yoke::slice(wide, 0, yoke::all))));

  Array<double, 0> total(exec, {});
  yoke::sum(exec, rows, total);
  double fetched = 0;
  Kokkos::deep_copy(fetched, yoke::to_kokkos(total));
  CHECK(fetched == 36);
}

TEST_CASE("a Kokkos view must name the memory that it is in") {
  std::vector<float> mine{1, 2};
  CHECK(yoke::to_kokkos<Kokkos::HostSpace>(yoke::view(mine))(1) == 2);
  CHECK_ERROR("in device memory, but Kokkos's Host is host memory",
              yoke::to_kokkos<Kokkos::HostSpace>(yoke::view(mine.data(), 2, MemorySpace::device)));
}

#ifdef KOKKOS_ENABLE_CUDA
void count_slowly(const Kokkos::Cuda& instance, const Kokkos::View<double*>& x) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<>(instance, 0, x.size()), KOKKOS_LAMBDA(int i) {
        double value = x(i);
        for (int step = 0; step < 1'000'000; ++step) value += 1;
        x(i) = value;
      });
}

TEST_CASE("a shared stream orders both libraries' work with no fence") {
  const ExecutionSpace owner = yoke::select_space("cuda");
  const Kokkos::Cuda instance(yoke::cuda_stream(owner));
  const ExecutionSpace exec = yoke::share_space(instance);
  CHECK(yoke::cuda_stream(exec) == instance.cuda_stream());
  const Kokkos::View<double*> x("x", 100);
  Kokkos::fence();
  for (int round = 0; round < 3; ++round) {
    count_slowly(instance, x);
    yoke::scale(exec, 2, yoke::from_kokkos(x));
  }
  CHECK(yoke::sum(exec, yoke::from_kokkos(x)) == 14e8);

  const Kokkos::View<double*, Kokkos::CudaHostPinnedSpace> pinned("pinned", 100);
  CHECK(yoke::from_kokkos(pinned).memory_space() == MemorySpace::pinned);
  yoke::axpy(exec, 1, yoke::from_kokkos(x), yoke::from_kokkos(pinned));
  instance.fence();
  CHECK(pinned(99) == 14e6);
  std::vector<double> pageable(3);
  CHECK_ERROR("in host memory, but Kokkos's Cuda", yoke::to_kokkos(yoke::view(pageable)));
}
#endif

}  // namespace test

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return test::run_tests(argc, argv);
}

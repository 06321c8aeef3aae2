// The manual's samples that launch no kernel of their own.

#include <numeric>

#include "support/support.hpp"

namespace test {
namespace {

TEST_CASE("data: spaces") {
  // sample: spaces
  const yoke::ExecutionSpace exec = yoke::select_space();  // YOKE_BACKEND, else "auto"
  const yoke::ExecutionSpace four = yoke::select_space("cpu:4");
  // end sample
  CHECK(exec.name() == space().name());
  CHECK(four.threads() == 4);
}

TEST_CASE("data: arrays") {
  const ExecutionSpace& exec = space();
  const Index m = 2, n = 3;
  // sample: arrays
  yoke::Array<float> x(exec, {n}, "x");  // in exec's own memory
  yoke::Array<float> y(exec, {n}, "y", yoke::MemorySpace::unified);
  yoke::Array<double, 2, yoke::Layout::column_major> a(exec, {m, n}, "a");
  yoke::Array<double, 0> total(exec, {}, "total");         // one number
  yoke::Array<float> raw(yoke::uninitialized, exec, {n});  // not zeroed
  // end sample
  CHECK(x.memory_space() == exec.memory_space());
  CHECK(holds(x, {0, 0, 0}));
  CHECK(y.memory_space() == (on_gpu() ? MemorySpace::unified : MemorySpace::host));
  CHECK(a.view().stride(1) == m);
  CHECK(holds(total, {0}));
  CHECK(raw.size() == n);
}

TEST_CASE("data: views") {
  const ExecutionSpace& exec = space();
  // sample: views
  yoke::Array<double, 2> a(exec, {3, 4});
  yoke::fill(exec, 1.0, yoke::slice(a, 0, yoke::all));                    // row 0
  yoke::fill(exec, 2.0, yoke::slice(a, yoke::all, yoke::between(2, 4)));  // columns 2 and 3
  // end sample
  CHECK(holds(a, {1, 1, 2, 2, 0, 0, 2, 2, 0, 0, 2, 2}));
}

TEST_CASE("data: mirrors") {
  const ExecutionSpace& exec = space();
  // sample: mirrors
  const std::vector<double> mine{1, 2, 3};
  auto x = yoke::to_space(exec, yoke::view(mine));  // a new Array in exec's memory
  x.resize({5});
  const auto seen = yoke::to_host(exec, x);  // a new Array of {1, 2, 3, 0, 0} in host memory
  // end sample
  CHECK(holds(seen, {1, 2, 3, 0, 0}));
}

TEST_CASE("data: copies") {
  const ExecutionSpace& exec = space();
  // sample: copies
  std::vector<double> values{1, 2, 3};
  yoke::Array<double> x(exec, {3}, "x");
  yoke::copy(exec, yoke::view(values), x);  // from, to
  yoke::scale(exec, 10.0, x);
  yoke::copy(exec, x, yoke::view(values));  // values is {10, 20, 30}
  // end sample
  CHECK(values == std::vector<double>{10, 20, 30});
}

TEST_CASE("operations: vectors") {
  const ExecutionSpace& exec = space();
  // sample: vectors
  yoke::Array<double> x(exec, {100}), y(exec, {100});
  yoke::fill(exec, 1.5, x);
  yoke::axpy(exec, 2.0, x, y);                 // y = 2·x + y
  const double length = yoke::norm2(exec, y);  // 30
  // end sample
  CHECK(length == 30);
}

TEST_CASE("operations: a queued reduction") {
  const ExecutionSpace& exec = space();
  const auto x = upload<double>({1, 2});
  auto y = upload<double>({3, 4});
  // sample: queued-reduction
  yoke::Array<double, 0> projection(exec, {});
  yoke::dot(exec, x, y, projection);
  yoke::axpy(exec, projection, x, y);  // the host has not waited
  // end sample
  CHECK(holds(y, {14, 26}));
}

TEST_CASE("operations: a sum along an axis") {
  const ExecutionSpace& exec = space();
  const auto field = upload<double, 3>({1, 2, 3, 4, 5, 6, 7, 8}, {2, 2, 2});
  // sample: sum-along
  yoke::Array<double, 2> columns(exec, {field.extent(0), field.extent(1)});
  yoke::sum_along(exec, 2, field, columns);  // columns(i, j) = Σ field(i, j, k)
  // end sample
  CHECK(holds(columns, {3, 7, 11, 15}));
}

TEST_CASE("operations: matrices") {
  const ExecutionSpace& exec = space();
  const auto a = upload<float, 2>({1, 2, 3, 4}, {2, 2});
  const auto b = upload<float, 2>({5, 6, 7, 8}, {2, 2});
  Array<float, 2> c(exec, {2, 2});
  // sample: gemm
  yoke::matmul(exec, a, b, c);                              // C = A·B
  yoke::gemm(exec, 2.0f, yoke::transposed(a), b, 1.0f, c);  // C = 2·Aᵀ·B + C
  // end sample
  CHECK(holds(c, {71, 82, 119, 138}));

  // sample: fast-gemm
  yoke::gemm(exec, 1.0f, a, b, 0.0f, c, yoke::Math::fast);
  // end sample
  CHECK(holds(c, {19, 22, 43, 50}));
}

TEST_CASE("operations: sparse matrices") {
  const ExecutionSpace& exec = space();
  const Index rows = 2, columns = 3;
  const auto row_starts = upload<int>({0, 2, 3});
  const auto column_indices = upload<int>({0, 2, 1});
  const auto values = upload<double>({1, 2, 3});
  const auto x = upload<double>({1, 10, 100});
  Array<double> y(exec, {rows});
  // sample: sparse
  const yoke::CsrMatrix a(exec, {rows, columns}, row_starts, column_indices, values);
  yoke::spmv(exec, a, x, y);            // y = A·x
  yoke::spmv(exec, 2.0, a, x, 1.0, y);  // y = 2·A·x + y
  // end sample
  CHECK(holds(y, {603, 90}));
}

TEST_CASE("operations: convolution") {
  const ExecutionSpace& exec = space();
  const auto x = upload<double>({4, 0, 0, 0});
  Array<double> y(exec, {4});
  // sample: convolve
  const std::vector<double> weights{0.25, 0.5, 0.25};
  yoke::Array<double> filter(exec, {3});
  yoke::copy(exec, yoke::view(weights), filter);
  yoke::convolve(exec, filter, x, y, yoke::Boundary::wrap);  // {4, 0, 0, 0} gives {2, 1, 0, 1}
  // end sample
  CHECK(holds(y, {2, 1, 0, 1}));
}

TEST_CASE("queues: a copy beside a kernel") {
  const ExecutionSpace& exec = space();
  const Index n = 2;
  auto current = upload<double>({2, 4});
  const auto read_input = [](double* to) { std::iota(to, to + 2, 10); };
  // sample: overlap
  const yoke::ExecutionSpace loader = exec.new_queue();
  yoke::Array<double> staged(loader, {n}, "staged", yoke::MemorySpace::pinned);
  yoke::Array<double> next(loader, {n}, "next");
  next.used_on(exec);  // it belongs to loader, but exec reads it too

  read_input(staged.data());
  yoke::copy(loader, staged, next);
  yoke::scale(exec, 0.5, current);  // runs during the copy
  exec.wait_for(loader);
  yoke::axpy(exec, 1.0, next, current);  // runs after both
  // end sample
  CHECK(holds(current, {11, 13}));
}

TEST_CASE("queues: record and replay") {
  const ExecutionSpace& exec = space();
  const auto x = upload<double>({1, 0});
  auto y = upload<double>({1, 5});
  Array<double, 0> projection(exec, {});
  // sample: record
  const yoke::Recording step = yoke::record(exec, "step", [&] {
    yoke::dot(exec, x, y, projection);
    yoke::axpy(exec, projection, x, y);
  });
  for (int i = 0; i < 1000; ++i) step.replay();
  // end sample
  CHECK(holds(y, {0x1p1000, 5}));
}

TEST_CASE("debugging: a GPU of a test's own") {
  // sample: simulate-gpu
  const yoke::ExecutionSpace exec =
      yoke::simulate_gpu({.memory_bytes = 1 << 20, .failing_kernel = "axpy"});
  // end sample
  CHECK_THROWS_AS(Array<double>(exec, {1 << 20}), yoke::OutOfMemory);
  Array<double> x(exec, {10});
  CHECK_THROWS_AS((yoke::axpy(exec, 1.0, x, x), exec.fence()), yoke::GpuFailure);
}

TEST_CASE("same bits: a sum") {
  const auto values = Random(1).reals<double>(100'000);
  // sample: same-bits
  const double one = yoke::sum(yoke::select_space("cpu:1"), yoke::view(values));
  const double seven = yoke::sum(yoke::select_space("cpu:7"), yoke::view(values));
  const bool same = one == seven;  // always true, for values without NaN
  // end sample
  CHECK(same);
  CHECK(one == doctest::Approx(std::accumulate(values.begin(), values.end(), 0.0)));
}

}  // namespace
}  // namespace test

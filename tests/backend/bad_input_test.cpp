// After each refusal the output must be untouched, and the space must still work.

#include "support/support.hpp"

namespace test {
namespace {

using yoke::all;
using yoke::slice;

TEST_CASE("a shape mismatch names both operands") {
  const Array<float> x(space(), {3}, "pressure");
  auto y = upload<float>({1, 2, 3, 4});
  CHECK_ERROR(
      "axpy: x (\"pressure\") has 3 elements and y has 4 elements; their shapes must be equal",
      yoke::axpy(space(), 1, x, y));
  CHECK_ERROR("add: y (\"pressure\") has 3 elements and z has 4", yoke::add(space(), y, x, y));
  CHECK_ERROR("dot: x (\"pressure\") has 3", yoke::dot(space(), x, y));
  CHECK_ERROR("copy: from (\"pressure\") has 3", yoke::copy(space(), x, y));

  const Array<float, 2> a(space(), {3, 4});
  const Array<float, 2> b(space(), {5, 2});
  auto c = upload<float, 2>({1, 2, 3, 4, 5, 6}, {3, 2});
  CHECK_ERROR("gemm: A is 3x4 and B is 5x2; A's columns must equal B's rows",
              yoke::gemm(space(), 1, a, b, 0, c));
  CHECK_ERROR("matmul: A is 3x4, B is 4x3 and C is 3x2; C must be 3x3",
              yoke::matmul(space(), a, yoke::transposed(a), c));
  CHECK_ERROR("A's columns must equal x's length", yoke::gemv(space(), 1, a, x, 0, y));
  CHECK_ERROR("A's rows must equal y's length",
              yoke::gemv(space(), 1, a, upload<float>({1, 1, 1, 1}), 0, y));
  CHECK_ERROR("from is 2x3 and to is 3x2", yoke::copy(space(), yoke::transposed(c), c));
  CHECK(holds(y, {1, 2, 3, 4}));
  CHECK(holds(c, {1, 2, 3, 4, 5, 6}));
}

TEST_CASE("an output may overlap nothing but an identical element-wise input") {
  auto a = upload<double, 2>({1, 2, 3, 4}, {2, 2});
  const auto b = upload<double, 2>({1, 0, 0, 1}, {2, 2});
  const auto row = slice(a, 0, all);
  CHECK_ERROR("gemm: A and C overlap", yoke::gemm(space(), 1, a, b, 0, a));
  CHECK_ERROR("matmul: B and C overlap", yoke::matmul(space(), b, a, a));
  CHECK_ERROR("gemv: x and y overlap", yoke::gemv(space(), 1, b, row, 0, row));
  CHECK_ERROR("add: x and z overlap", yoke::add(space(), yoke::transposed(a), b, a));
  CHECK_ERROR("axpy: x and y overlap", yoke::axpy(space(), 1, slice(a, all, 0), row));
  CHECK_ERROR("scale: a and x overlap", yoke::scale(space(), slice(a, 1, 1), a));
  CHECK_ERROR("sum: x and result overlap", yoke::sum(space(), a, slice(a, 0, 0)));
  const View<double, 1, Layout::strided> repeated(a.data(), {2}, {0}, a.memory_space());
  CHECK_ERROR("fill: the elements of x overlap each other", yoke::fill(space(), 1, repeated));
  CHECK(holds(a, {1, 2, 3, 4}));
}

TEST_CASE("memory that the space cannot reach is named") {
  std::vector<float> ordinary{1, 2, 3};
  const View<float> foreign =
      yoke::view(ordinary.data(), 3, on_gpu() ? MemorySpace::host : MemorySpace::device);
  const std::string place = on_gpu() ? " is in host memory, which a GPU kernel cannot reach"
                                     : " is in device memory, which the CPU cannot reach";
  auto y = upload<float>({4, 5, 6});
  CHECK_ERROR("axpy on " + space().name() + ": x" + place, yoke::axpy(space(), 1, foreign, y));
  CHECK_ERROR("y" + place, yoke::axpy(space(), 1, y, foreign));
  CHECK_ERROR("a" + place, yoke::scale(space(), slice(foreign, 0), y));
  CHECK_ERROR("y" + place, yoke::dot(space(), y, foreign));
  CHECK_ERROR("result" + place, yoke::sum(space(), y, slice(foreign, 0)));
  if (on_gpu()) {
    CHECK_ERROR("x is in device memory, which the CPU cannot reach", yoke::sum(serial(), y));
    CHECK_ERROR("from is in device memory", yoke::copy(serial(), y, foreign));
    CHECK_ERROR("does not know the address",
                yoke::sum(space(), yoke::view(ordinary.data(), 3, MemorySpace::device)));
    CHECK_ERROR("x (\"cpu's\") is in host memory",
                yoke::sum(space(), Array<float>(serial(), {3}, "cpu's", MemorySpace::device)));
  }
  CHECK(ordinary == std::vector<float>{1, 2, 3});
  CHECK(holds(y, {4, 5, 6}));
}

TEST_CASE("a scalar array with no memory is refused") {
  Array<float, 0> unset;
  CHECK_ERROR("sum: result has no memory", yoke::sum(space(), upload<float>({1}), unset));
}

}  // namespace
}  // namespace test

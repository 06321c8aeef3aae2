// Dense operands of a static layout, which the CPU runs in loops of their own: on the calling
// thread for short calls, and with stores past the caches for long ones.

#include "support/mirrored.hpp"

namespace test {
namespace {

template <class T>
View<T> line(const View<T, 1, Layout::strided>& x) {
  return yoke::view(x.data(), x.size(), x.memory_space());
}

TEST_CASE_TEMPLATE("dense vectors match serial at any offsets", T, float, double) {
  Random random(1);
  for (const Index n : {1, 31, 1023, 1025, 5000, 20'011, 150'001}) {
    INFO(n);
    const auto placed = [&] { return dense<1>({n}, Layout::row_major, random.integer(0, 17)); };
    Mirrored<T, 1> x(random, placed());
    Mirrored<T, 1> y(random, placed());
    Mirrored<T, 1> z(random, placed());
    check_against_reference(
        [](const ExecutionSpace& exec, auto u, auto v, auto w) {
          yoke::triad(exec, 0.3, line(u), line(v), line(w));
          yoke::axpby(exec, yoke::dot(exec, line(u), line(w)), line(w), yoke::norm2(exec, line(w)),
                      line(v));
          yoke::copy(exec, line(v), line(u));
          yoke::fill(exec, yoke::sum(exec, line(u)), line(v));
        },
        x, y, z);
  }
}

TEST_CASE("bytes are copied at any offsets") {
  Random random(2);
  std::vector<std::uint8_t> bytes(300'000);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.integer(1, 255));
  const auto from = upload(bytes);
  for (const Index shift : {0, 1, 63, 100}) {
    constexpr Index count = 299'001;
    Array<std::uint8_t> to(space(), from.extents());
    yoke::copy(space(), yoke::slice(from, yoke::between(5, 5 + count)),
               yoke::slice(to, yoke::between(shift, shift + count)));
    std::vector<std::uint8_t> expected(bytes.size());
    std::copy_n(bytes.begin() + 5, count, expected.begin() + shift);
    CHECK(holds(to, expected));
  }
}

// Each has its own kernel on the CPU: a count of vectors, a last partial one, a last lone column.
TEST_CASE_TEMPLATE("products match serial at every short length", T, float, double) {
  Random random(3);
  for (Index n = 1; n <= 131; ++n) {
    for (const Layout layout : {Layout::row_major, Layout::column_major}) {
      INFO(n, ", layout ", static_cast<int>(layout));
      const Index m = random.integer(1, 40);
      const Index k = random.integer(1, 12);
      const T beta = random.coin() ? 0 : random.real<T>();
      Mirrored<T, 2> a(random, dense<2>({m, k}, layout));
      Mirrored<T, 2> b(random, dense<2>({k, n}));
      Mirrored<T, 2> c(random, dense<2>({m, n}));
      check_against_reference([=](const ExecutionSpace& exec, auto u, auto v,
                                  auto w) { yoke::gemm(exec, 0.7, u, v, beta, w); },
                              a, b, c);

      Mirrored<T, 2> wide(random, dense<2>({m, n}, layout));
      Mirrored<T, 1> x(random, dense<1>({n}));
      Mirrored<T, 1> y(random, dense<1>({m}));
      check_against_reference([=](const ExecutionSpace& exec, auto u, auto v,
                                  auto w) { yoke::gemv(exec, 0.7, u, v, beta, w); },
                              wide, x, y);
    }
  }
}

TEST_CASE("dense operands that overlap by one element are refused") {
  auto cells = upload(std::vector<double>(24, 1));
  const auto part = [&](Index first) {
    return yoke::slice(cells, yoke::between(first, first + 4));
  };
  const auto square = [&](Index first) {
    return View<double, 2>(cells.data() + first, {4, 2}, cells.memory_space());
  };
  const auto pair = yoke::slice(cells, yoke::between(22, 24));
  const auto small = View<double, 2>(cells.data() + 20, {2, 2}, cells.memory_space());
  CHECK_ERROR("x and y overlap", yoke::axpy(space(), 1, part(0), part(3)));
  CHECK_ERROR("x and y overlap", yoke::axpy(space(), 1, part(3), part(0)));
  CHECK_ERROR("x and result overlap", yoke::sum(space(), part(0), yoke::slice(cells, 3)));
  CHECK_ERROR("A and y overlap", yoke::gemv(space(), 1, square(0), pair, 0, part(7)));
  CHECK_ERROR("A and C overlap", yoke::matmul(space(), square(0), small, square(7)));
  CHECK_ERROR("B and C overlap", yoke::matmul(space(), square(0), small, square(13)));
  CHECK(holds(cells, std::vector<double>(24, 1)));
}

}  // namespace
}  // namespace test

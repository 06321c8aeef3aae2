// What the netlib programs leave out: the bits, corners of the rules, and the choice of processor.

#include <thread>

#include "planner.hpp"
#include "support/float_state.hpp"
#include "support/support.hpp"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void cblas_daxpy(int, double, const double*, int, double*, int);
void cblas_dscal(int, double, double*, int);
void cblas_dcopy(int, const double*, int, double*, int);
double cblas_ddot(int, const double*, int, const double*, int);
double cblas_dnrm2(int, const double*, int);
double cblas_dasum(int, const double*, int);
std::size_t cblas_idamax(int, const double*, int);
void cblas_dgemv(int, int, int, int, double, const double*, int, const double*, int, double,
                 double*, int);
void cblas_dgemm(int, int, int, int, int, int, double, const double*, int, const double*, int,
                 double, double*, int);
void cblas_sgemm(int, int, int, int, int, int, float, const float*, int, const float*, int, float,
                 float*, int);
}
// NOLINTEND(readability-identifier-naming)

namespace test {
namespace {

using Doubles = std::vector<double>;
constexpr int by_rows = 101;
constexpr int by_columns = 102;
constexpr int plain = 111;

TEST_CASE("BLAS reductions have yoke's bits at any increment") {
  const Doubles x = Random(1).reals<double>(600'000);
  const auto forwards = yoke::slice(yoke::view(x), yoke::between(0, 600'000, 3));
  const auto backwards = yoke::reversed(yoke::slice(yoke::view(x), yoke::between(0, 200'000)));
  CHECK(cblas_ddot(200'000, x.data(), 3, x.data(), -1) == yoke::dot(serial(), forwards, backwards));
  CHECK(cblas_dnrm2(200'000, x.data(), -1) == yoke::norm2(serial(), backwards));
  CHECK(cblas_dasum(600'000, x.data(), 1) == yoke::norm1(serial(), yoke::view(x)));
  CHECK(Index(cblas_idamax(200'000, x.data(), 3)) == yoke::argmax_abs(serial(), forwards));
}

TEST_CASE("BLAS follows the reference where increments are 0 or vectors overlap") {
  Doubles x{1, 2, 3};
  Doubles y{10, 20, 30};
  cblas_daxpy(3, 1, x.data(), 1, y.data(), -1);
  CHECK(y == Doubles{13, 22, 31});
  cblas_daxpy(3, 2, x.data(), 1, y.data(), 0);
  cblas_daxpy(2, 1, x.data(), 0, y.data() + 1, 1);
  CHECK(y == Doubles{25, 23, 32});
  cblas_daxpy(2, 1, x.data(), 1, x.data() + 1, 1);
  CHECK(x == Doubles{1, 3, 6});
  CHECK(cblas_ddot(3, x.data(), 1, y.data(), 0) == 250);
  CHECK(cblas_dnrm2(4, y.data(), 0) == 50);
  CHECK((cblas_dasum(3, x.data(), -1) == 0 && cblas_idamax(3, x.data(), 0) == 0));
  cblas_dscal(3, 2, x.data(), -1);
  CHECK(x == Doubles{1, 3, 6});

  const Doubles before = Random(2).reals<double>(1000);
  Doubles shifted = before;
  cblas_dcopy(999, shifted.data() + 1, 1, shifted.data(), 1);
  CHECK(std::equal(before.begin() + 1, before.end(), shifted.begin()));
  cblas_dcopy(1000, before.data(), 0, shifted.data(), -1);
  CHECK(shifted == Doubles(1000, before[0]));
}

TEST_CASE("BLAS returns early as the reference does, and reads no term whose scalar is 0") {
  Doubles c{5, nan<double>};
  cblas_dgemv(by_columns, plain, 1, 0, 1, nullptr, 1, nullptr, 1, 3, c.data(), 1);
  CHECK(c[0] == 5);
  cblas_dgemv(by_columns, plain, 1, 9, 0, nullptr, 1, nullptr, -1, 2, c.data(), 1);
  cblas_dgemm(by_rows, plain, plain, 1, 1, 9, 0, nullptr, 9, nullptr, 1, 2, c.data(), 1);
  cblas_dgemm(by_rows, plain, plain, 1, 1, 0, inf<double>, nullptr, 1, nullptr, 1, 2, c.data(), 1);
  cblas_dgemm(by_rows, plain, plain, 1, 1, 1, 1, c.data(), 1, c.data(), 1, 0, &c[1], 1);
  CHECK(c == Doubles{40, 1600});
  cblas_daxpy(2, 0, nullptr, 1, c.data(), 1);
  cblas_dgemm(by_rows, plain, plain, 0, 4, 4, 1, nullptr, 4, nullptr, 4, 0, nullptr, 4);
  CHECK(c == Doubles{40, 1600});
}

TEST_CASE("BLAS multiplies in place as if the inputs had been copied") {
  Doubles a{1, 2, 3, 4};
  cblas_dgemm(by_rows, plain, plain, 2, 2, 2, 1, a.data(), 2, a.data(), 2, 1, a.data(), 2);
  CHECK(a == Doubles{8, 12, 18, 26});
  cblas_dgemv(by_rows, plain, 2, 2, 1, a.data(), 2, a.data(), 1, 0, a.data(), 1);
  CHECK(a == Doubles{208, 456, 18, 26});
}

TEST_CASE("BLAS takes OpenBLAS's CblasConjNoTrans for no transpose") {
  constexpr int conjugate = 114;
  const Doubles a{1, 2, 3, 4};
  Doubles c(4);
  cblas_dgemm(by_rows, conjugate, conjugate, 2, 2, 2, 1, a.data(), 2, a.data(), 2, 0, c.data(), 2);
  CHECK(c == Doubles{7, 10, 15, 22});
  cblas_dgemv(by_rows, conjugate, 2, 2, 1, a.data(), 2, a.data(), 1, 0, c.data(), 1);
  CHECK(c == Doubles{5, 11, 15, 22});
}

TEST_CASE("BLAS counts a subnormal alpha when the caller flushes subnormals") {
  const double huge = 0x1p1000;
  const double one = 1;
  Doubles c(3);
  {
    const FloatScope scope;
    flush_subnormals();
    cblas_daxpy(1, 0x1p-1050, &huge, 1, c.data(), 1);
    cblas_dgemv(by_rows, plain, 1, 1, 0x1p-1050, &huge, 1, &one, 1, 1, &c[1], 1);
    cblas_dgemm(by_rows, plain, plain, 1, 1, 1, 0x1p-1050, &huge, 1, &one, 1, 1, &c[2], 1);
  }
  CHECK(c == Doubles(3, 0x1p-50));
}

TEST_CASE("BLAS answers at once while the program records a queue") {
  const Doubles x{3, 4};
  yoke::record(serial(), "step", [&] { CHECK(cblas_dnrm2(2, x.data(), 1) == 5); });
}

template <class T>
bool gemm_matches(std::uint64_t seed, int most) {
  Random random(seed);
  const auto side = [&] { return static_cast<int>(random.integer(1, most)); };
  const auto [m, n, k] = std::array{side(), side(), side()};
  const int pitch = most + 3;
  const bool rows = random.coin();
  const bool transa = random.coin();
  const bool transb = random.coin();
  const T beta = random.pick<T>({0, T(0.4)});
  const auto a = random.reals<T>(Index{pitch} * most);
  const auto b = random.reals<T>(Index{pitch} * most);
  auto c = random.reals<T>(Index{pitch} * most);
  auto expected = c;
  const auto matrix = [&]<class E>(E* data, int height, int width, bool transposed) {
    return View<E, 2, Layout::strided>(
        data, {height, width},
        rows != transposed ? yoke::Strides<2>(pitch, 1) : yoke::Strides<2>(1, pitch));
  };
  yoke::gemm(yoke::select_space("cpu:1"), T(0.7), matrix(a.data(), m, k, transa),
             matrix(b.data(), k, n, transb), beta, matrix(expected.data(), m, n, false));
  std::get<std::is_same_v<T, double>>(std::pair(&cblas_sgemm, &cblas_dgemm))(
      rows ? by_rows : by_columns, plain + transa, plain + transb, m, n, k, T(0.7), a.data(), pitch,
      b.data(), pitch, beta, c.data(), pitch);
  return first_difference(c, expected) == -1;
}

TEST_CASE_TEMPLATE("BLAS's gemm has yoke's bits wherever it runs", T, float, double) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    CHECK(gemm_matches<T>(seed, seed < 32 || !on_cuda() ? 90 : 1500));
  }
  std::array<bool, 3> right{};
  {
    std::vector<std::jthread> callers;
    callers.reserve(right.size());
    for (bool& mine : right) {
      callers.emplace_back([&] { mine = gemm_matches<T>(&mine - right.data(), 600); });
    }
  }
  CHECK(right == std::array{true, true, true});
}

namespace blas = yoke::detail::blas;

blas::Cost product_of(double m, double n, double k) {
  return {true, 2 * m * n * k, 8 * (m * k + k * n + m * n)};
}

TEST_CASE("the planner starts CUDA only once that can pay") {
  blas::Planner planner(16);
  const blas::Cost middling = product_of(2048, 2048, 2048);
  CHECK(planner.worth_starting_gpu(product_of(16384, 16384, 16384)));
  for (int call = 0; call < 9; ++call) {
    CHECK_FALSE(planner.worth_starting_gpu(middling));
    CHECK(planner.choose(middling) == blas::Side::cpu);
    planner.note(middling, blas::Side::cpu, 0.101);
  }
  CHECK(planner.worth_starting_gpu(middling));
}

TEST_CASE("the planner counts the copies, and believes the clock over its model") {
  blas::Planner planner(16);
  planner.set_gpu({40e9, 50e12, 50e12});
  CHECK(planner.choose(product_of(4096, 4096, 4096)) == blas::Side::gpu);
  CHECK(planner.choose(product_of(8192, 8192, 8)) == blas::Side::cpu);

  const auto gpu_calls_of_20 = [&](const blas::Cost& cost, double on_cpu, double on_gpu) {
    int count = 0;
    for (int call = 0; call < 20; ++call) {
      const blas::Side side = planner.choose(cost);
      planner.note(cost, side, side == blas::Side::gpu ? on_gpu : on_cpu);
      count += side == blas::Side::gpu ? 1 : 0;
    }
    return count;
  };
  CHECK(gpu_calls_of_20(product_of(1024, 1024, 1024), 3e-3, 1) == 2);  // A busy GPU.
  CHECK(gpu_calls_of_20(product_of(2048, 2048, 2048), 1, 3e-3) == 20);
  CHECK(gpu_calls_of_20(product_of(512, 512, 512), 100e-6, 270e-6) == 2);  // A quick CPU.

  blas::Planner gaming(64);
  gaming.set_gpu({12e9, 20e12, 0.3e12});
  CHECK(gaming.choose(product_of(4096, 4096, 4096)) == blas::Side::cpu);
}

}  // namespace
}  // namespace test

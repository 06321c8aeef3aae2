// `serial` is the oracle for every other backend. Here it is held against higher precision, and
// against the manual's definitions, written out again in another way.

#include <algorithm>

#include "support/support.hpp"
#include "yoke/backends/products.hpp"

namespace test {
namespace {

using Wide = long double;

template <class T>
constexpr Wide unit_roundoff = std::numeric_limits<T>::epsilon() / 2;

template <class T>
T pairwise(std::vector<T> values) {
  while (values.size() > 1) {
    std::vector<T> above;
    for (std::size_t i = 0; i < values.size(); i += 2) {
      above.push_back(i + 1 < values.size() ? values[i] + values[i + 1] : values[i]);
    }
    values = above;
  }
  return values.at(0);
}

template <class T>
T dot_by_the_manual(const std::vector<T>& x, const std::vector<T>& y) {
  std::vector<T> leaves;
  for (std::size_t first = 0; first < x.size(); first += 1024) {
    std::vector<T> lanes(128, 0);
    for (std::size_t lane = 0; lane < 128; ++lane) {
      for (std::size_t i = first + lane; i < std::min(first + 1024, x.size()); i += 128) {
        lanes[lane] = std::fma(x[i], y[i], lanes[lane]);
      }
    }
    for (std::size_t half = 64; half > 0; half /= 2) {
      for (std::size_t lane = 0; lane < half; ++lane) lanes[lane] += lanes[lane + half];
    }
    leaves.push_back(lanes[0]);
  }
  return pairwise(leaves);
}

TEST_CASE_TEMPLATE("sum and dot follow the manual's tree", T, float, double) {
  Random random(20);
  for (const Index n : {1, 129, 1025, 7 * 1024, 100'000}) {
    const auto x = random.reals<T>(n);
    const auto y = random.reals<T>(n);
    CHECK(yoke::dot(serial(), yoke::view(x), yoke::view(y)) == dot_by_the_manual(x, y));
    CHECK(yoke::sum(serial(), yoke::view(x)) == dot_by_the_manual(x, std::vector<T>(n, 1)));
  }
}

TEST_CASE_TEMPLATE("reductions are close to higher precision", T, float, double) {
  Random random(21);
  for (const Index n : {10, 5000, 1'000'000}) {
    const auto x = random.reals<T>(n);
    const auto y = random.reals<T>(n);
    Wide sum = 0;
    Wide dot = 0;
    Wide norm1 = 0;
    Wide squares = 0;
    for (Index i = 0; i < n; ++i) {
      sum += x[i];
      dot += Wide{x[i]} * y[i];
      norm1 += std::abs(x[i]);
      squares += Wide{x[i]} * x[i];
    }
    // Errors of random sign grow as the root of the count. A sum in sequence would miss these.
    const Wide bound = 8 * unit_roundoff<T>;
    CHECK(std::abs(yoke::sum(serial(), yoke::view(x)) - sum) <= bound * std::sqrt(squares));
    CHECK(std::abs(yoke::dot(serial(), yoke::view(x), yoke::view(y)) - dot) <=
          bound * std::sqrt(squares));
    CHECK(std::abs(yoke::norm1(serial(), yoke::view(x)) - norm1) <= bound * norm1);
    CHECK(std::abs(yoke::norm2(serial(), yoke::view(x)) - std::sqrt(squares)) <=
          bound * std::sqrt(squares));
    const auto by_magnitude = [](T a, T b) { return std::abs(a) < std::abs(b); };
    const auto largest = std::max_element(x.begin(), x.end(), by_magnitude);
    CHECK(yoke::argmax_abs(serial(), yoke::view(x)) == largest - x.begin());
    CHECK(yoke::norm_max(serial(), yoke::view(x)) == std::abs(*largest));
    CHECK(yoke::minimum(serial(), yoke::view(x)) == *std::min_element(x.begin(), x.end()));
    CHECK(yoke::maximum(serial(), yoke::view(x)) == *std::max_element(x.begin(), x.end()));
  }
}

TEST_CASE_TEMPLATE("norm2 is close to higher precision at every exponent", T, float, double) {
  Random random(22);
  for (int exponent = std::numeric_limits<T>::min_exponent;
       exponent < std::numeric_limits<T>::max_exponent - 4; ++exponent) {
    std::vector<T> x = random.reals<T>(50);
    Wide squares = 0;
    for (T& value : x) {
      value = std::ldexp(value, exponent);
      squares += Wide{value} * value;
    }
    CAPTURE(exponent);
    REQUIRE(std::abs(yoke::norm2(serial(), yoke::view(x)) / std::sqrt(squares) - 1) <=
            4 * unit_roundoff<T>);
  }
}

TEST_CASE_TEMPLATE("vector operations are the formulas of the manual", T, float, double) {
  Random random(23);
  const auto x = random.reals<T>(500);
  const auto y = random.reals<T>(500);
  const T a = random.real<T>();
  const T b = random.real<T>();
  std::vector<T> axpy = y;
  std::vector<T> axpby = y;
  yoke::axpy(serial(), a, yoke::view(x), yoke::view(axpy));
  yoke::axpby(serial(), a, yoke::view(x), b, yoke::view(axpby));
  for (std::size_t i = 0; i < x.size(); ++i) {
    REQUIRE(axpy[i] == std::fma(a, x[i], y[i]));
    REQUIRE(axpby[i] == std::fma(a, x[i], b * y[i]));
    REQUIRE(std::abs(axpby[i] - (Wide{a} * x[i] + Wide{b} * y[i])) <= 3 * unit_roundoff<T>);
  }
}

TEST_CASE_TEMPLATE("products follow the manual's order, and are close to higher precision", T,
                   float, double) {
  Random random(24);
  // Each k, and the length of its chains for a 3x2 output.
  for (const auto& [k, chain] :
       {std::pair<Index, Index>{7, 7}, {1024, 1024}, {1025, 576}, {600'000, 640}}) {
    const auto a = random.reals<T>(3 * k);
    const auto b = random.reals<T>(2 * k);
    const auto old = random.reals<T>(6);
    const T alpha = random.real<T>();
    const T beta = random.real<T>();
    std::vector<T> c = old;
    std::vector<T> y(old.begin(), old.begin() + 3);
    yoke::gemm(serial(), alpha, yoke::view<2>(a, {3, k}),
               yoke::view<2, Layout::column_major>(b, {k, 2}), beta, yoke::view<2>(c, {3, 2}));
    yoke::gemv(serial(), alpha, yoke::view<2>(a, {3, k}), yoke::view(b.data(), k), beta,
               yoke::view(y));

    for (Index i = 0; i < 6; ++i) {
      const std::vector<T> row(a.begin() + i / 2 * k, a.begin() + (i / 2 + 1) * k);
      const std::vector<T> column(b.begin() + i % 2 * k, b.begin() + (i % 2 + 1) * k);
      std::vector<T> chains((k + chain - 1) / chain, 0);
      Wide exact = 0;
      for (Index p = 0; p < k; ++p) {
        chains[p / chain] = std::fma(row[p], column[p], chains[p / chain]);
        exact += Wide{row[p]} * column[p];
      }
      const Wide bound = unit_roundoff<T> * (4 + std::sqrt(static_cast<Wide>(k * chain)));
      CHECK(c[i] == std::fma(alpha, pairwise(chains), beta * old[i]));
      CHECK(std::abs(c[i] - (alpha * exact + Wide{beta} * old[i])) <= bound);
      if (i % 2 != 0) continue;
      CHECK(y[i / 2] == std::fma(alpha, dot_by_the_manual(row, column), beta * old[i / 2]));
      CHECK(std::abs(y[i / 2] - (alpha * exact + Wide{beta} * old[i / 2])) <= bound);
    }
  }
}

TEST_CASE("the split of k is the manual's") {
  using yoke::detail::chain_length;
  CHECK(chain_length(32, 32, Index{1} << 20) == 1024);
  CHECK(chain_length(512, 512, 8192) == 1024);
  CHECK(chain_length(512, 512, 8193) == 1088);
  CHECK(chain_length(1024, 512, 8192) == 2048);
  CHECK(chain_length(1025, 512, 8192) == 8192);
  CHECK(chain_length(256, 256, 8192) == 512);
}

}  // namespace
}  // namespace test

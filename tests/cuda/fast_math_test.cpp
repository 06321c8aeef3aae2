// Math::fast against double precision, and against the exact kernel.

#include <functional>

#include "support/support.hpp"
#include "yoke/cuda/gemm_kernels.hpp"

namespace test {
namespace {

using yoke::Math;
using Element = std::function<float(Index row, Index k)>;

constexpr Index m = 1100;
constexpr Index n = 1037;

bool has_split_kernel() {
  const auto kernels = yoke::detail::cuda::gemm_kernels_of(space().backend());
  return !std::string_view(kernels.in_general).starts_with("plain");
}

/// A panel's values, stored by rows or by columns.
struct Panel {
  Panel(Index rows, Index depth, const Element& element, bool by_rows) : along_k(by_rows) {
    std::vector<float> values(rows * depth);
    for (Index i = 0; i < rows * depth; ++i) {
      values[by_rows ? i : i % depth * rows + i / depth] = element(i / depth, i % depth);
    }
    const yoke::Extents<2> extents{by_rows ? rows : depth, by_rows ? depth : rows};
    floats = upload(values, extents);
    std::vector<double> wide(values.begin(), values.end());
    doubles = upload(wide, extents);
    for (double& value : wide) value = std::abs(value);
    sizes = upload(wide, extents);
  }

  template <class T>
  View<const T, 2, Layout::strided> of(const Array<T, 2>& stored) const {
    const View<const T, 2, Layout::strided> plain = stored.view();
    return along_k ? plain : yoke::transposed(plain);
  }

  bool along_k;
  Array<float, 2> floats;
  Array<double, 2> doubles;
  Array<double, 2> sizes;
};

template <class T>
std::vector<T> product(const Panel& a, const Panel& b, Array<T, 2> Panel::* which, Math math) {
  Array<T, 2> c(space(), {m, n});
  yoke::fill(space(), nan<T>, c);
  yoke::matmul(space(), a.of(a.*which), yoke::transposed(b.of(b.*which)), c, math);
  return download(c);
}

/// Of each element's error over its Σ|a·b|, so that small rows count as much as large ones.
struct Errors {
  double mean_square = 0;
  double worst = 0;
};

void check_accuracy(const Element& of_a, const Element& of_b, Index depth = 2051, int layouts = 1) {
  const Panel a(m, depth, of_a, layouts % 2 == 1);
  const Panel b(n, depth, of_b, layouts / 2 == 1);
  const auto truth = product(a, b, &Panel::doubles, Math::exact);
  const auto sizes = product(a, b, &Panel::sizes, Math::exact);
  const auto errors_of = [&](const std::vector<float>& c) {
    Errors errors;
    for (std::size_t i = 0; i < c.size(); ++i) {
      const double error = c[i] == truth[i] ? 0 : std::abs(c[i] - truth[i]) / sizes[i];
      errors = {errors.mean_square + error * error / (m * n), std::max(errors.worst, error)};
    }
    return errors;
  };
  const auto exact = product(a, b, &Panel::floats, Math::exact);
  const auto fast = product(a, b, &Panel::floats, Math::fast);
  CHECK((fast != exact) == has_split_kernel());
  CHECK(std::sqrt(errors_of(fast).mean_square) <= std::sqrt(errors_of(exact).mean_square));
  CHECK(errors_of(fast).worst <= errors_of(exact).worst);
}

void check_falls_back(const Element& of_a, const Element& of_b) {
  const Panel a(m, 1024, of_a, true);
  const Panel b(n, 1024, of_b, false);
  CHECK(first_difference(product(a, b, &Panel::floats, Math::fast),
                         product(a, b, &Panel::floats, Math::exact)) == -1);
}

TEST_CASE("Math::fast has no more error than the exact kernel") {
  Random random(1);
  const Element uniform = [&](Index, Index) { return random.real<float>(); };
  const Element positive = [&](Index, Index) { return std::abs(random.real<float>()); };
  SUBCASE("uniform, in every layout") {
    for (int layouts = 0; layouts < 4; ++layouts) check_accuracy(uniform, uniform, 2051, layouts);
    check_accuracy(uniform, uniform, 1024);
  }
  SUBCASE("all positive") {
    check_accuracy(positive, positive);
    check_accuracy(positive, positive, 1024);
  }
  SUBCASE("widely scaled rows and columns, and some of zeros") {
    const Element scaled = [&](Index row, Index) {
      return row % 50 == 7 ? 0 : std::ldexp(random.real<float>(), static_cast<int>(row % 101 - 50));
    };
    check_accuracy(scaled, scaled);
  }
  SUBCASE("widely scaled elements") {
    const Element scaled = [&](Index, Index) {
      return std::ldexp(random.coin() ? 1.5F : -1.5F, static_cast<int>(random.integer(-7, 7))) *
             (1 + random.real<float>() / 4);
    };
    check_accuracy(scaled, scaled);
  }
  SUBCASE("cancelling") {
    const Element near_one = [&](Index, Index) { return 1 + random.real<float>() / 1024; };
    check_accuracy(
        near_one, [&](Index row, Index k) { return (k < 1024 ? 1.0F : -1.0F) * near_one(row, k); },
        2048);
  }
}

TEST_CASE("Math::fast leaves what it cannot serve to the exact kernel") {
  Random random(2);
  const Element uniform = [&](Index, Index) { return random.real<float>(); };
  for (const float odd : {inf<float>, nan<float>, 1e30F}) {
    const Element spoilt = [&](Index row, Index k) {
      return row == 900 && k == 5 ? odd : uniform(row, k);
    };
    check_falls_back(spoilt, uniform);
    check_falls_back(uniform, spoilt);
  }
  check_falls_back([&](Index row, Index k) { return uniform(row, k) * 1e-40F; }, uniform);
  // Each row's one large element meets a 0, so the small ones make the result.
  check_falls_back([&](Index row, Index k) { return k == 0 ? 1 : uniform(row, k) * 1e-9F; },
                   [&](Index row, Index k) { return k == 0 ? 0 : uniform(row, k); });
}

TEST_CASE("Math::fast applies alpha and beta, keeps to its block of C, and can be recorded") {
  Array<float, 2> a(space(), {m, 1024});
  Array<float, 2> whole(space(), {m + 1, m + 1});
  yoke::fill(space(), 3, a);
  yoke::fill(space(), 8, whole);
  const auto c = yoke::slice(whole, yoke::between(1, m + 1), yoke::between(1, m + 1));
  const yoke::Recording step = yoke::record(
      space(), "step", [&] { yoke::gemm(space(), 2, a, yoke::transposed(a), 0.5, c, Math::fast); });
  step.replay();
  step.replay();
  CHECK(holds(c, std::vector<float>(c.size(), 27'650)));
  CHECK(holds(yoke::slice(whole, yoke::all, 0), std::vector<float>(m + 1, 8)));
  CHECK(holds(yoke::slice(whole, 0, yoke::all), std::vector<float>(m + 1, 8)));
}

}  // namespace
}  // namespace test

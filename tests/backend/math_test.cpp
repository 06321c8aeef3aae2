// oracle/functions_test.cpp shows that the results are right.

#include <algorithm>

#include "support/float_state.hpp"
#include "support/functions.hpp"

namespace test {
namespace {

TEST_CASE_TEMPLATE("a function has the same bits in a kernel as in a call on the host", T, float,
                   double) {
  const Arguments<T> arguments = hard_arguments<T>(6001, 1);
  for (const MathFunction<T>& function : math_functions<T>()) {
    std::vector<T> expected(arguments.x.size());
    std::transform(arguments.x.begin(), arguments.x.end(), arguments.y.begin(), expected.begin(),
                   function.on_host);
    const std::vector<T> found = results_of(function, arguments);
    const Index at = first_difference(found, expected);
    CHECK_MESSAGE(at == -1, function.name, " of ", arguments.x[at], " and ", arguments.y[at]);
  }
}

template <class T>
void run_sincos(View<const T> x, View<T> sines, View<T> cosines) {
  yoke::parallel_for(space(), "sincos", x.size(), YOKE_KERNEL((Index i) {
                       const auto both = yoke::math::sincos(x(i));
                       sines(i) = both.sin;
                       cosines(i) = both.cos;
                     }));
}

TEST_CASE_TEMPLATE("sincos has the bits of sin and cos", T, float, double) {
  const std::vector<T> x = hard_arguments<T>(3000, 2).x;
  std::vector<T> sines, cosines;
  for (const T angle : x) {
    sines.push_back(yoke::math::sin(angle));
    cosines.push_back(yoke::math::cos(angle));
  }
  const auto angles = upload(x);
  auto first = upload(x), second = upload(x);
  run_sincos<T>(angles.view(), first.view(), second.view());
  CHECK(holds(first, sines));
  CHECK(holds(second, cosines));

  T sine = 0, cosine = 0;
  yoke::math::sincos(x.back(), &sine, &cosine);
  CHECK(first_difference<T>({sine, cosine}, {sines.back(), cosines.back()}) == -1);
}

template <class T>
std::vector<T> values_of(const std::string& name, const std::vector<T>& x) {
  const auto all = math_functions<T>();
  return results_of(*std::ranges::find(all, name, &MathFunction<T>::name), {x, x});
}

template <class T>
bool within_an_ulp(T found, T expected) {
  return same(found, expected) ||
         (std::isfinite(expected) && std::nextafter(expected, found) == found);
}

TEST_CASE("huge angles are reduced exactly, and spoil no other lane") {
  CHECK(within_an_ulp(values_of<double>("sin", {1e22})[0], -0.8522008497671888));
  CHECK(within_an_ulp(values_of<double>("cos", {1e22})[0], 0.523214785395139));
  CHECK(within_an_ulp(values_of<float>("sin", {0x1p100F})[0], -0.8721836F));

  std::vector<float> angles{1e-30F, 1, 1e8F, inf<float>};
  CHECK(std::ranges::equal(values_of("sin", angles),
                           std::vector{1e-30F, 0.84147096F, 0.931639F, nan<float>},
                           within_an_ulp<float>));
  std::vector<float> lanes, expected;
  do {
    for (int i = 0; i < 64; ++i) {
      lanes.push_back(angles[i % 4]);
      expected.push_back(yoke::math::sin(angles[i % 4]));
    }
  } while (std::ranges::next_permutation(angles).found);
  CHECK(first_difference(values_of("sin", lanes), expected) == -1);
}

TEST_CASE("exp goes on to the ends of the range") {
  const auto found = values_of<double>(
      "exp", {709.782712893384, std::nextafter(709.782712893384, 710), -745, -746});
  CHECK(first_difference(found, {1.7976931348622732e308, inf<double>, 5e-324, 0}) == -1);
}

TEST_CASE("integers and mixed types give doubles") {
  static_assert(std::is_same_v<decltype(yoke::math::exp(1)), double>);
  static_assert(std::is_same_v<decltype(yoke::math::pow(2.0F, 3.0F)), float>);
  CHECK(yoke::math::pow(1.1F, 3) == yoke::math::pow(double{1.1F}, 3.0));
  CHECK(yoke::math::log2(1024) == 10);
}

TEST_CASE_TEMPLATE("a call on the host ignores the caller's floating-point mode", T, float,
                   double) {
  const Arguments<T> arguments = hard_arguments<T>(200, 3);
  for (const MathFunction<T>& function : math_functions<T>()) {
    std::vector<T> expected(arguments.x.size()), found(expected);
    std::transform(arguments.x.begin(), arguments.x.end(), arguments.y.begin(), expected.begin(),
                   function.on_host);
    {
      const FloatScope scope;
      std::fesetround(FE_UPWARD);
      flush_subnormals();
      std::transform(arguments.x.begin(), arguments.x.end(), arguments.y.begin(), found.begin(),
                     function.on_host);
      CHECK(std::fegetround() == FE_UPWARD);
    }
    CHECK_MESSAGE(first_difference(found, expected) == -1, function.name);
  }
}

TEST_CASE("every float gives the bits that it always has" * doctest::test_suite("large")) {
  constexpr Index chunk = 1 << 24;
  Array<float> x(space(), {chunk}), y(space(), {chunk});
  std::uint64_t hash = 0;
  for (Index first = 0; first < Index{1} << 32; first += chunk) {
    count_floats(space(), static_cast<std::uint32_t>(first), x.view());
    for (const MathFunction<float>& function : math_functions<float>()) {
      if (function.takes_two) continue;
      function.in_kernel(space(), x.view(), x.view(), y.view());
      hash = std::rotl(hash, 29) * 0x100000001b3U + hash_floats(space(), y.view());
    }
  }
  CHECK(hash == 0xf0179372af7de6b2U);
}

}  // namespace
}  // namespace test

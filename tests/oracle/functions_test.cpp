// yoke::math against MPFR. Each test prints the worst errors that it finds.

#include "support/functions.hpp"

#include <cstdio>
#include <map>

#include "mpfr.hpp"

namespace test {
namespace {

struct Oracle {
  int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = nullptr;
  double (*in_doubles)(double) = nullptr;
  int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = nullptr;
};

/// MPFR's own gives +inf for −0.
int ieee_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  mpfr_sqrt(result, x, rounding);
  return mpfr_ui_div(result, 1, result, rounding);
}

const Oracle& oracle_for(const std::string& function) {
#define UNARY(name)                   \
  {                                   \
    #name, { mpfr_##name, std::name } \
  }
#define BINARY(name)                         \
  {                                          \
    #name, { nullptr, nullptr, mpfr_##name } \
  }
  static const std::map<std::string, Oracle> oracles{
      UNARY(exp),
      UNARY(exp2),
      UNARY(expm1),
      UNARY(log),
      UNARY(log2),
      UNARY(log10),
      UNARY(log1p),
      UNARY(cbrt),
      UNARY(sin),
      UNARY(cos),
      UNARY(tan),
      UNARY(asin),
      UNARY(acos),
      UNARY(atan),
      UNARY(sinh),
      UNARY(cosh),
      UNARY(tanh),
      UNARY(erf),
      UNARY(erfc),
      BINARY(pow),
      BINARY(hypot),
      BINARY(atan2),
      {"rsqrt", {ieee_rsqrt, [](double x) { return 1 / std::sqrt(x); }}}};
  return oracles.at(function);
}

double bound_for(const std::string& name) {
  return name == "exp" || name == "log" || name == "pow" || name == "sin" || name == "cos" ? 1 : 2;
}

/// In ULP of the true value. It is infinite where one of C's special values is missed.
template <class T>
double error_in_ulp(const Oracle& oracle, T x, T y, T found) {
  using Limits = std::numeric_limits<T>;
  BigFloat first(x), second(y), truth(0);
  const int inexact = oracle.unary != nullptr
                          ? oracle.unary(truth.get(), first.get(), MPFR_RNDN)
                          : oracle.binary(truth.get(), first.get(), second.get(), MPFR_RNDN);
  const T rounded = truth.nearest<T>();
  const auto is_special = [](T value) { return value == 0 || std::isinf(value); };
  const bool special = is_special(x) || (oracle.binary != nullptr && is_special(y));
  if (mpfr_regular_p(truth.get()) == 0 || std::isinf(rounded) || (special && inexact == 0)) {
    return same(found, rounded) ? 0 : inf<double>;
  }
  if (!std::isfinite(found) || std::signbit(found) != std::signbit(rounded)) return inf<double>;
  const long unit =
      std::max<long>(mpfr_get_exp(truth.get()), Limits::min_exponent) - Limits::digits;
  mpfr_sub_d(truth.get(), truth.get(), found, MPFR_RNDN);
  mpfr_mul_2si(truth.get(), truth.get(), -unit, MPFR_RNDN);
  return std::abs(truth.nearest<double>());
}

struct Worst {
  double error = 0;
  double x = 0;
  double y = 0;

  void take(const Worst& other) {
    if (other.error > error) *this = other;
  }

  void check(const std::string& name, const char* type) const {
    std::printf("%-6s %-6s %.3f ULP at %a, %a\n", name.c_str(), type, error, x, y);
    CHECK_MESSAGE(error < bound_for(name), name);
  }
};

#pragma omp declare reduction(worse:Worst : omp_out.take(omp_in))

template <class T>
void check_sample(Index count) {
  const Arguments<T> arguments = hard_arguments<T>(count, 4);
  for (const MathFunction<T>& function : math_functions<T>()) {
    const std::vector<T> found = results_of(function, arguments);
    const Oracle& oracle = oracle_for(function.name);
    Worst worst;
#pragma omp parallel for reduction(worse : worst) schedule(dynamic, 256)
    for (std::size_t i = 0; i < found.size(); ++i) {
      worst.take({error_in_ulp(oracle, arguments.x[i], arguments.y[i], found[i]), arguments.x[i],
                  arguments.y[i]});
    }
    worst.check(function.name, sizeof(T) == 4 ? "float" : "double");
  }
}

TEST_CASE_TEMPLATE("functions are within their bounds on a sample", T, float, double) {
  check_sample<T>(40'000);
}

TEST_CASE_TEMPLATE("functions are within their bounds on a large sample" *
                       doctest::test_suite("large"),
                   T, float, double) {
  check_sample<T>(4'000'000);
}

/// The C library's doubles, which are good to 2^−26 ULP here, pick the results that MPFR judges:
/// each that is the worst so far, and each that misses a special value.
TEST_CASE("functions are within their bounds for every float" * doctest::test_suite("large")) {
  constexpr Index chunk = 1 << 24;
  Array<float> x(space(), {chunk}), y(space(), {chunk});
  std::vector<float> found(chunk);
  for (const MathFunction<float>& function : math_functions<float>()) {
    if (function.takes_two) continue;
    const Oracle& oracle = oracle_for(function.name);
    Worst worst;
    for (Index first = 0; first < Index{1} << 32; first += chunk) {
      count_floats(space(), static_cast<std::uint32_t>(first), x.view());
      function.in_kernel(space(), x.view(), x.view(), y.view());
      yoke::copy(space(), y, yoke::view(found));
      const double so_far = worst.error;
#pragma omp parallel for reduction(worse : worst)
      for (Index i = 0; i < chunk; ++i) {
        const auto argument = std::bit_cast<float>(static_cast<std::uint32_t>(first + i));
        const double close = oracle.in_doubles(argument);
        if (same(found[i], static_cast<float>(close))) continue;
        const double ulp = std::ldexp(1, std::max(std::ilogb(close), -126) - 23);
        if (found[i] != close && std::abs(found[i] - close) < std::max(so_far, worst.error) * ulp) {
          continue;
        }
        worst.take({error_in_ulp(oracle, argument, 0.0F, found[i]), argument, 0});
      }
    }
    worst.check(function.name, "float");
  }
}

}  // namespace
}  // namespace test

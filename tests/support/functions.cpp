#include "functions.hpp"

#include <numbers>

namespace test {

#define UNARY(name)                          \
  struct Call_##name {                       \
    static constexpr bool takes_two = false; \
    template <class T>                       \
    YOKE_FUNCTION static T of(T x, T) {      \
      return yoke::math::name(x);            \
    }                                        \
  };
#define BINARY(name)                        \
  struct Call_##name {                      \
    static constexpr bool takes_two = true; \
    template <class T>                      \
    YOKE_FUNCTION static T of(T x, T y) {   \
      return yoke::math::name(x, y);        \
    }                                       \
  };
// clang-format off
UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(cbrt)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh)
UNARY(tanh) UNARY(erf) UNARY(erfc) UNARY(rsqrt) BINARY(pow) BINARY(hypot) BINARY(atan2)

template <class Call, class T>
void run_in_kernel(const ExecutionSpace& exec, View<const T> x, View<const T> y, View<T> result) {
  // clang-format on
  yoke::parallel_for(exec, "function", x.size(),
                     YOKE_KERNEL((Index i) { result(i) = Call::of(x(i), y(i)); }));
}

template <class T>
std::vector<MathFunction<T>> math_functions() {
#define ENTRY(name) \
  {#name, Call_##name::takes_two, Call_##name::of<T>, run_in_kernel<Call_##name, T>},
  return {YOKE_DETAIL_FOR_EACH_FUNCTION(ENTRY)};
}

template <class T>
Arguments<T> hard_arguments(Index count, std::uint64_t seed) {
  using Limits = std::numeric_limits<T>;
  using Bits = yoke::detail::Bits<T>;
  std::vector<T> specials;
  for (const T size : {T{0}, Limits::denorm_min(), 3 * Limits::denorm_min(), Limits::min(), T{0.5},
                       1 - Limits::epsilon() / 2, T{1}, 1 + Limits::epsilon(), T{1.5}, T{2}, T{3},
                       T{27}, T{1000}, 1 / Limits::epsilon() - 1, 1 / Limits::epsilon() + 1,
                       2 / Limits::epsilon(), Limits::max(), inf<T>, nan<T>}) {
    specials.insert(specials.end(), {size, -size});
  }
  Arguments<T> all;
  for (const T x : specials) {
    all.x.insert(all.x.end(), specials.size(), x);
    all.y.insert(all.y.end(), specials.begin(), specials.end());
  }

  Random random(seed);
  const auto scaled = [&](Index least, Index most) {
    const T fraction = random.real<T>();
    return std::ldexp(fraction, static_cast<int>(random.integer(least, most)));
  };
  const auto any_bits = [&] {
    const auto high = static_cast<std::uint64_t>(random.integer(0, 0xffff'ffff));
    return std::bit_cast<T>(static_cast<Bits>(high << 32 | random.integer(0, 0xffff'ffff)));
  };
  const auto near_multiple = [&](double unit, Index most_power) {
    const Index most = Index{1} << random.integer(0, most_power);
    const auto multiple = static_cast<T>(unit * static_cast<double>(random.integer(1, most)));
    return std::bit_cast<T>(
        static_cast<Bits>(std::bit_cast<Bits>(multiple) + random.integer(-3, 3)));
  };
  for (Index i = 0; i < count; ++i) {
    T x = 0;
    switch (i % 8) {
      case 0: x = any_bits(); break;
      case 1: x = scaled(-30, 10); break;
      case 2: x = 1 + scaled(-Limits::digits, 0); break;
      case 3: x = near_multiple(std::numbers::pi / 2, 44); break;
      case 4: x = near_multiple(std::numbers::ln2 / 2, 11); break;
      case 5: x = random.real<T>() * T{0.75} * Limits::max_exponent; break;
      default: x = scaled(0, 3);
    }
    T y = 0;
    switch (i / 8 % 4) {
      case 0: y = any_bits(); break;
      case 1: y = x * scaled(-8, 8); break;
      case 2: y = std::round(scaled(0, 6)); break;
      default:  // A power of x with any finite exponent.
        y = random.real<T>() * Limits::max_exponent /
            (x > T{0.5} && x < 2 ? 1.5F * (x - 1) : static_cast<T>(std::logb(x)));
    }
    all.x.push_back(x);
    all.y.push_back(y);
  }
  return all;
}

template std::vector<MathFunction<float>> math_functions();
template std::vector<MathFunction<double>> math_functions();
template Arguments<float> hard_arguments(Index, std::uint64_t);
template Arguments<double> hard_arguments(Index, std::uint64_t);

void count_floats(const ExecutionSpace& exec, std::uint32_t first, View<float> x) {
  yoke::parallel_for(exec, "count", x.size(), YOKE_KERNEL((Index i) {
                       x(i) =
                           yoke::detail::same_bytes<float>(first + static_cast<std::uint32_t>(i));
                     }));
}

std::uint64_t hash_floats(const ExecutionSpace& exec, View<const float> x) {
  return yoke::parallel_reduce(
      exec, "hash", x.size(), yoke::Sum<std::uint64_t>{}, YOKE_KERNEL((Index i) {
        const std::uint64_t bits = x(i) == x(i) ? yoke::detail::same_bytes<std::uint32_t>(x(i)) : 1;
        return bits * (2 * static_cast<std::uint32_t>(i) + 1);
      }));
}

}  // namespace test

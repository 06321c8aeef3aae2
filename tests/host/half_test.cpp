#include <bit>

#include "support/support.hpp"

namespace test {
namespace {

using yoke::BFloat16;
using yoke::Float16;

template <class T>
float value_of(int bits) {
  return std::bit_cast<T>(static_cast<std::uint16_t>(bits));
}

template <class T>
int bits_of(float value) {
  return std::bit_cast<std::uint16_t>(T(value));
}

TEST_CASE_TEMPLATE("every 16-bit number has its value, and rounding goes to the even one", T,
                   Float16, BFloat16) {
  constexpr int fraction = std::is_same_v<T, Float16> ? 10 : 7;
  constexpr int bias = std::is_same_v<T, Float16> ? 15 : 127;
  constexpr int infinity = (2 * bias + 1) << fraction;
  const auto by_definition = [](int bits) {
    const int exponent = bits >> fraction;
    const int significand = bits % (1 << fraction) + (exponent > 0 ? 1 << fraction : 0);
    return std::ldexp(significand, std::max(exponent, 1) - bias - fraction);
  };
  int wrong = 0;
  for (int bits = 0; bits < infinity; ++bits) {
    const auto value = static_cast<float>(by_definition(bits));
    const auto halfway = static_cast<float>((by_definition(bits) + by_definition(bits + 1)) / 2);
    const bool right = same(value_of<T>(bits), value) && same(value_of<T>(bits | 0x8000), -value) &&
                       bits_of<T>(value) == bits && bits_of<T>(-value) == (bits | 0x8000) &&
                       bits_of<T>(halfway) == bits + bits % 2 &&
                       bits_of<T>(std::nextafter(halfway, 0.0F)) == bits &&
                       bits_of<T>(std::nextafter(halfway, inf<float>)) == bits + 1;
    wrong += right ? 0 : 1;
  }
  CHECK(wrong == 0);
  CHECK(value_of<T>(infinity) == inf<float>);
  CHECK(bits_of<T>(inf<float>) == infinity);
  CHECK(bits_of<T>(std::numeric_limits<float>::max()) == infinity);
  CHECK(bits_of<T>(std::numeric_limits<float>::denorm_min()) == 0);
  CHECK(std::isnan(value_of<T>(infinity + 1)));
  CHECK(std::isnan(float{T(std::bit_cast<float>(0x7f800001))}));
}

TEST_CASE("a scalar passes between float and double as the processor would round it") {
  using yoke::detail::nearest;
  Random random(1);
  int wrong = 0;
  for (std::uint64_t top = 0; top < 4096; ++top) {  // Each sign and exponent.
    const auto any = static_cast<std::uint64_t>(random.integer(0, (1 << 23) - 1));
    for (const std::uint64_t kept :
         {std::uint64_t{0}, std::uint64_t{1}, any, std::uint64_t{0x7fffff}}) {
      for (const std::uint64_t dropped : {0, 1, 0xfffffff, 0x10000000, 0x10000001, 0x1fffffff}) {
        const auto wide = std::bit_cast<double>(top << 52 | kept << 29 | dropped);
        const auto narrow = static_cast<float>(wide);
        wrong += std::bit_cast<std::uint32_t>(nearest<float>(wide)) !=
                 std::bit_cast<std::uint32_t>(narrow);
        wrong += std::bit_cast<std::uint64_t>(nearest<double>(narrow)) !=
                 std::bit_cast<std::uint64_t>(double{narrow});
      }
    }
  }
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace test

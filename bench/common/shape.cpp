#include "shape.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "yoke/core/message.hpp"

namespace yoke::bench {
namespace {

/// Every whole number up to here is exactly a double.
constexpr double largest_size = 0x1p53;

/// Reads a number from the front of `text`, and drops it from there.
std::optional<double> take_number(std::string_view& text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{}) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return value;
}

std::optional<double> parse_count(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 8> suffixes{{{"", 1},
                                                                         {"k", 1e3},
                                                                         {"K", 1e3},
                                                                         {"M", 1e6},
                                                                         {"G", 1e9},
                                                                         {"Ki", 0x1p10},
                                                                         {"Mi", 0x1p20},
                                                                         {"Gi", 0x1p30}}};
  const auto number = take_number(text);
  if (!number || *number <= 0) return std::nullopt;
  if (text.starts_with('^')) {
    text.remove_prefix(1);
    const auto exponent = take_number(text);
    if (!exponent || !text.empty()) return std::nullopt;
    return std::pow(*number, *exponent);
  }
  for (const auto& [suffix, factor] : suffixes) {
    if (text == suffix) return *number * factor;
  }
  return std::nullopt;
}

}  // namespace

Shape parse_shape(std::string_view text) {
  Shape shape;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of("xX", start), text.size());
    const double count = parse_count(text.substr(start, end - start)).value_or(0);
    if (count > largest_size) detail::fail("--size: \"", text, "\" is too large for any memory");
    constexpr double rounding = 1e-15;  // 1.1k is not exactly 1100 in binary.
    if (!(count >= 1) || std::abs(count - std::round(count)) > count * rounding) {
      detail::fail("--size: \"", text,
                   "\" is not a size; use whole numbers from 1 up, such as "
                   "1000000, 1e6, 2^20, 1M or 512x256x128");
    }
    shape.push_back(std::llround(count));
    start = end + 1;
  }
  return shape;
}

std::string shape_text(const Shape& shape) {
  const auto first = static_cast<std::uint64_t>(shape.front());
  if (shape.size() == 1 && first > 9999 && std::has_single_bit(first)) {
    return detail::join("2^", std::countr_zero(first));
  }
  return detail::shape_text(shape.data(), static_cast<int>(shape.size()));
}

}  // namespace yoke::bench

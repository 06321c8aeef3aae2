#include "words.hpp"

#include <cmath>

#include "yoke/core/message.hpp"
#include "yoke/core/table.hpp"

namespace yoke::bench {

using detail::join;

std::string amount_text(double value) {
  if (value != 0 && (value < 1e-4 || value >= 1e12)) return join(value);
  std::string text = detail::number_text(value);
  if (value < 1000) return text;
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, ",");
  return text;
}

std::string count_text(double value) {
  int exponent = 0;
  if (value > 9999 && std::frexp(value, &exponent) == 0.5) return join("2^", exponent - 1);
  return value > 9999 ? amount_text(value) : join(value);
}

std::string value_text(double value, const Axis& axis) {
  if (axis.unit.empty()) return count_text(value);
  if (axis.unit == "%") return join(std::round(value), "%");
  return join(amount_text(value), axis.unit == "×" ? "" : " ", axis.unit);
}

std::string axis_text(const Axis& axis) {
  return axis.unit.empty() ? axis.title : join(axis.title, ", ", axis.unit);
}

std::string times_text(double ratio) { return amount_text(ratio) + "×"; }

std::string duration_text(double seconds) {
  if (seconds >= 1) return amount_text(seconds) + " s";
  return seconds >= 1e-3 ? amount_text(seconds * 1e3) + " ms" : amount_text(seconds * 1e6) + " µs";
}

std::string list_text(const std::vector<std::string>& parts) {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    text.append(i == 0 ? "" : i + 1 == parts.size() ? " and " : ", ").append(parts[i]);
  }
  return text;
}

std::string shortened(std::string_view text, std::size_t most) {
  std::size_t characters = 0;
  std::size_t cut = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((static_cast<unsigned char>(text[at]) & 0xc0) == 0x80)
      continue;  // Not a character's start.
    if (++characters == most) cut = at;
    if (characters > most) return std::string(text.substr(0, cut)) + "…";
  }
  return std::string(text);
}

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char byte : text) {
    switch (byte) {
      case '&': safe += "&amp;"; break;
      case '<': safe += "&lt;"; break;
      case '>': safe += "&gt;"; break;
      case '"': safe += "&quot;"; break;
      case '\'': safe += "&#39;"; break;
      default: safe += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    }
  }
  return safe;
}

}  // namespace yoke::bench

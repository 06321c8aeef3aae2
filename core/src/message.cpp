#include "yoke/core/message.hpp"

#include <array>
#include <cstdlib>
#include <iomanip>

namespace yoke::detail {

std::string shape_text(const Index* extents, int rank) {
  if (rank == 0) return "a scalar";
  std::string text = std::to_string(extents[0]);
  for (int d = 1; d < rank; ++d) text.append("x").append(std::to_string(extents[d]));
  return text;
}

std::string bytes_text(std::size_t bytes) {
  constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024; ++unit) amount /= 1024;
  return join(std::setprecision(4), amount, " ", units.at(unit));
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): yoke never sets one.
  return value == nullptr ? "" : value;
}

}  // namespace yoke::detail

// libFuzzer's entry to the Matrix Market parser. Any text must be refused, or give valid triplets
// in proportion to its size.

#include <cstdlib>
#include <sstream>

#include "sparse/market_parser.hpp"
#include "yoke/core/error.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::istringstream text(std::string(data, data + size));
  const auto bytes = size % 2 == 0 ? std::optional(static_cast<yoke::Index>(size)) : std::nullopt;
  try {
    const auto a = yoke::detail::parse_matrix_market<float>(text, bytes, "text");
    if (a.values.capacity() > 2 * size) std::abort();
    for (std::size_t i = 0; i < a.values.size(); ++i) {
      if (a.row_of[i] < 0 || a.row_of[i] >= a.rows) std::abort();
      if (a.column_of[i] < 0 || a.column_of[i] >= a.columns) std::abort();
    }
  } catch (const yoke::Error&) {
  }
  return 0;
}

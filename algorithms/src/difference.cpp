#include "difference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "yoke/core/message.hpp"

namespace yoke::detail {
namespace {

static_assert(std::endian::native == std::endian::little,
              "elements are read into a word's low bytes");

struct Element {
  long double value;
  std::uint64_t rank;  ///< Its place among all the values of its type. −0 is just below +0.
};

Element element(const Sample& sample, std::size_t i) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &sample.bytes[i * sample.element_bytes], sample.element_bytes);
  const std::uint64_t sign = std::uint64_t{1} << (8 * sample.element_bytes - 1);
  if (sample.number == Number::unsigned_integer) return {static_cast<long double>(bits), bits};
  if (sample.number == Number::signed_integer) {
    return {static_cast<long double>(static_cast<std::int64_t>((bits ^ sign) - sign)), bits ^ sign};
  }
  return {sample.element_bytes == sizeof(float)
              ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
              : std::bit_cast<double>(bits),
          (bits & sign) != 0 ? ~bits & (sign - 1) : bits | sign};
}

std::uint64_t ulps_between(const Element& a, const Element& b) {
  if (std::isnan(a.value) != std::isnan(b.value)) return std::numeric_limits<std::uint64_t>::max();
  return std::isnan(a.value) ? 0 : std::max(a.rank, b.rank) - std::min(a.rank, b.rank);
}

std::vector<Index> subscripts(const Sample& sample, Index number) {
  std::vector<Index> index(sample.extents.size());
  for (std::size_t d = index.size(); d-- > 0; number /= sample.extents[d]) {
    index[d] = number % sample.extents[d];
  }
  return index;
}

std::string list(const std::vector<Sample>& samples) {
  std::string text;
  for (const Sample& sample : samples) {
    const char* kinds[] = {"f", "i", "u"};
    text += join(text.empty() ? "\"" : ", \"", sample.name, "\" (",
                 shape_text(sample.extents.data(), static_cast<int>(sample.extents.size())), ", ",
                 kinds[static_cast<int>(sample.number)], 8 * sample.element_bytes, ")");
  }
  return text.empty() ? "none" : text;
}

}  // namespace

void find_differences(const std::vector<Sample>& expected, const std::vector<Sample>& found,
                      BackendReport& report) {
  if (list(expected) != list(found)) {
    fail("compare: the outputs on ", report.backend, " are ", list(found),
         ", but at first they were ", list(expected), "; every call must name the same ones");
  }
  report.compared = 0;
  for (std::size_t s = 0; s < expected.size(); ++s) {
    const std::size_t count = expected[s].bytes.size() / expected[s].element_bytes;
    report.compared += static_cast<Index>(count);
    if (expected[s].bytes == found[s].bytes) continue;
    for (std::size_t i = 0; i < count; ++i) {
      const Element a = element(expected[s], i);
      const Element b = element(found[s], i);
      const std::uint64_t ulps = ulps_between(a, b);
      if (ulps > report.largest.ulps) {
        report.largest = {expected[s].name, subscripts(expected[s], static_cast<Index>(i)), a.value,
                          b.value, ulps};
      }
      if (ulps > 0 && report.differing++ == 0) report.first = report.largest;
    }
  }
}

}  // namespace yoke::detail

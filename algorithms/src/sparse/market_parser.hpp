#pragma once

// The text of a Matrix Market file, as triplets in host memory.

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "yoke/core/config.hpp"

namespace yoke::detail {

/// Places count from 0, and a triangle is mirrored.
template <Real T>
struct Triplets {
  Index rows = 0;
  Index columns = 0;
  std::vector<std::int32_t> row_of;
  std::vector<std::int32_t> column_of;
  std::vector<T> values;
};

/// `bytes` is the text's size, if that is known. Errors start with `name`.
template <Real T>
Triplets<T> parse_matrix_market(std::istream& text, std::optional<Index> bytes,
                                const std::string& name);

}  // namespace yoke::detail

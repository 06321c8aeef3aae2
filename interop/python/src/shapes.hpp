#pragma once

#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <span>

#include "python.hpp"

namespace yoke::detail::python {

/// Extents, or a vector's length.
using ShapeLike = std::variant<Index, std::vector<Index>>;

inline std::span<const Index> extents_of(const ShapeLike& shape) {
  if (const Index* length = std::get_if<Index>(&shape)) return {length, 1};
  return std::get<std::vector<Index>>(shape);
}

}  // namespace yoke::detail::python

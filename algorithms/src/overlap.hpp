#pragma once

#include "yoke/detail/operand.hpp"

namespace yoke::detail {

/// The addresses of an operand's lowest and highest bytes.
struct Bounds {
  Index low;
  Index high;
};

Bounds bounds(const Operand& operand);

// Both tests are exact, so that interleaved views and blocks of one matrix may be used together.
// For hand-made strides so tangled that the search runs long, they answer yes.

/// Whether two operands share a byte.
bool overlap(const Operand& a, const Operand& b);

/// Whether two sets of subscripts name one element.
bool overlaps_itself(const Operand& operand);

/// Whether two operands of one shape are the same elements in the same order.
bool identical(const Operand& a, const Operand& b);

}  // namespace yoke::detail

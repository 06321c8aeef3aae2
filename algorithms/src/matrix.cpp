#include "yoke/matrix.hpp"

#include "yoke/core/message.hpp"

namespace yoke::detail {
namespace {

std::string describe_shapes(const Operand& a, const Operand& b, const Operand& c) {
  return join(describe_shape(a), ", ", describe_shape(b), " and ", describe_shape(c));
}

}  // namespace

void refuse_product(const char* operation, const Operand& a, const Operand& b, const Operand& c) {
  fail(operation, ": ", describe_shapes(a, b, c), "; ", c.rank == 3 ? "C's matrices" : "C",
       " must be ", a.extents[c.rank - 2], "x", b.extents[c.rank - 1]);
}

void refuse_batch(const char* operation, const Operand& a, const Operand& b, const Operand& c) {
  fail(operation, ": ", describe_shapes(a, b, c),
       "; A and B must each have as many matrices as C, or one");
}

}  // namespace yoke::detail

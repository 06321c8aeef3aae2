#include "yoke/detail/checks.hpp"

#include "yoke/core/message.hpp"

namespace yoke::detail {

std::string describe(const Operand& operand) {
  return *operand.label == 0 ? operand.name : join(operand.name, " (\"", operand.label, "\")");
}

std::string describe_shape(const Operand& operand) {
  const std::string shape = shape_text(operand.extents, operand.rank);
  if (operand.rank != 1) return join(describe(operand), " is ", shape);
  return join(describe(operand), " has ", shape,
              operand.extents[0] == 1 ? " element" : " elements");
}

void refuse_shapes(const char* operation, const Operand& a, const Operand& b, const char* rule) {
  fail(operation, ": ", describe_shape(a), " and ", describe_shape(b), "; ", rule);
}

void expect_reachable(const Backend& backend, const char* operation, Use use, const Operand& x) {
  if (x.size() == 0) return;
  if (x.data == nullptr) {
    fail(operation, ": ", describe(x), " has no memory; it was default-constructed or moved from");
  }
  if (const char* obstacle = backend.obstacle(x.data, x.location, use)) {
    fail(operation, " on ", backend.name(), ": ", describe(x), " is in ",
         to_string(x.location.space), " memory, ", obstacle);
  }
}

}  // namespace yoke::detail

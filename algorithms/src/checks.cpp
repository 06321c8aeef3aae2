#include "checks.hpp"

#include <algorithm>

#include "overlap.hpp"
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

void Checks::reachable(const Operand& operand) const {
  if (operand.size() == 0) return;
  if (operand.data == nullptr) {
    fail(operation_, ": ", describe(operand),
         " has no memory; it was default-constructed or moved from");
  }
  if (const char* obstacle = backend_.obstacle(operand.data, operand.location, use_)) {
    fail(operation_, " on ", backend_.name(), ": ", describe(operand), " is in ",
         to_string(operand.location.space), " memory, ", obstacle);
  }
}

void Checks::writable(const Operand& output) const {
  reachable(output);
  if (overlaps_itself(output)) {
    fail(operation_, ": the elements of ", describe(output),
         " overlap each other; an output's strides must keep them apart");
  }
}

void Checks::result(const Operand* queued) const {
  if (queued != nullptr) return writable(*queued);
  backend_.refuse_while_recording(operation_, "a returned value, unlike a rank-0 output,");
}

void Checks::same_shape(const Operand& a, const Operand& b) const {
  if (!std::equal(a.extents, a.extents + a.rank, b.extents)) {
    fail(operation_, ": ", describe_shape(a), " and ", describe_shape(b),
         "; their shapes must be equal");
  }
}

void Checks::separate_input(const Operand& input, const Operand& output) const {
  reachable(input);
  if (overlap(input, output)) {
    fail(operation_, ": ", describe(input), " and ", describe(output), " overlap in memory; copy ",
         input.name, " to a separate array first");
  }
}

void Checks::elementwise_input(const Operand& input, const Operand& output) const {
  same_shape(input, output);
  if (!identical(input, output)) separate_input(input, output);
}

}  // namespace yoke::detail

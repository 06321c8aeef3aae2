#pragma once

#include <string>

#include "yoke/backends/scalar.hpp"
#include "yoke/core/execution_space.hpp"
#include "yoke/detail/operand.hpp"

namespace yoke::detail {

/// An operand in an error: `x`, or `x ("label")`.
std::string describe(const Operand& operand);

/// `x is 3x4`.
std::string describe_shape(const Operand& operand);

/// The argument checks of one call. Each throws an error that starts with the operation's name.
class Checks {
 public:
  Checks(const ExecutionSpace& exec, const char* operation, Use use = Use::compute)
      : backend_(exec.backend()), operation_(operation), use_(use) {}

  void reachable(const Operand& operand) const;

  /// Reachable, and no two of its elements are one.
  void writable(const Operand& output) const;

  void same_shape(const Operand& a, const Operand& b) const;

  /// Reachable, and shares no byte with the output.
  void separate_input(const Operand& input, const Operand& output) const;

  /// Of the output's shape, and either exactly the output or a separate input.
  void elementwise_input(const Operand& input, const Operand& output) const;

  /// The scalar as a kernel takes it. One in memory must be a separate input.
  template <class T>
  Scalar<T> scalar(const ScalarOperand<T>& scalar, const Operand& output) const {
    if (!scalar.in_memory) return {scalar.value, nullptr};
    separate_input(scalar.memory, output);
    return {T{}, static_cast<const T*>(scalar.memory.data)};
  }

 private:
  const Backend& backend_;
  const char* operation_;
  Use use_;
};

}  // namespace yoke::detail

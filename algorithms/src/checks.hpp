#pragma once

#include <string>

#include "yoke/backends/scalar.hpp"
#include "yoke/core/activity.hpp"
#include "yoke/core/execution_space.hpp"
#include "yoke/detail/operand.hpp"

namespace yoke::detail {

/// An operand in an error: `x`, or `x ("label")`.
std::string describe(const Operand& operand);

/// `x is 3x4`.
std::string describe_shape(const Operand& operand);

/// A checked operand, for a kernel.
template <class T, int Rank>
View<T, Rank, Layout::strided> strided_view(const Operand& operand) {
  auto extents = Extents<Rank>::all(0);
  Strides<Rank> strides = extents;
  for (int d = 0; d < Rank; ++d) {
    extents[d] = operand.extents[d];
    strides[d] = operand.strides[d];
  }
  return {Unchecked{}, static_cast<T*>(operand.data), extents, strides, operand.location};
}

/// The argument checks of one call. Each throws an error that starts with the operation's name.
class Checks {
 public:
  Checks(const ExecutionSpace& exec, const char* operation, Use use = Use::compute)
      : backend_(exec.backend()), operation_(operation), use_(use) {}

  void reachable(const Operand& operand) const;

  /// Reachable, and no two of its elements are one.
  void writable(const Operand& output) const;

  /// Where a reduction's result goes: to `queued`, or if that is null, back to the caller.
  void result(const Operand* queued) const;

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

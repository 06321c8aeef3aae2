#pragma once

#include "yoke/core/execution_space.hpp"
#include "yoke/detail/math/evaluate.hpp"

namespace yoke::detail::python {

constexpr bool takes_two(math::Function function) {
  return function == math::Function::pow || function == math::Function::hypot ||
         function == math::Function::atan2;
}

/// Queues out[i] = function(x[i], y[i]) on dense vectors. A function of one argument does not read
/// y.
template <Real T>
void map_function(const ExecutionSpace& exec, const char* label, math::Function function,
                  const T* x, const T* y, T* out, Index count);

}  // namespace yoke::detail::python

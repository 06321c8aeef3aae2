#pragma once

#include "yoke/backends/operands.hpp"
#include "yoke/core/long_sum.hpp"

namespace yoke::detail {

/// The exact sum of x, or of x·y. Without `products`, y repeats x.
template <class T>
struct ExactSumJob {
  bool products;
  bool to_caller;  ///< The result is a host variable, to be written before the kernel call returns.
  bool rounded;    ///< The result is a T. If not, it is a SumOfTerms or a SumOfProducts.
  const T* x;
  const T* y;
  LoopNest<2> nest;
  void* result;

  template <class Sum>
  void store(Sum total) const {
    if (rounded) {
      *static_cast<T*>(result) = total.template round<T>();
    } else {
      *static_cast<Sum*>(result) = total;
    }
  }
};

}  // namespace yoke::detail

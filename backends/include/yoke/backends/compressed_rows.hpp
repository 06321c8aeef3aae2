#pragma once

#include "yoke/backends/products.hpp"
#include "yoke/core/backend.hpp"
#include "yoke/core/view.hpp"

namespace yoke::detail {

/// y = alpha·A·x + beta·y for a CsrMatrix. As a kernel, it takes one row's chain.
template <class T, class I>
struct CsrProduct {
  Scalar<T> alpha;
  Scalar<T> beta;
  const I* starts;
  const I* columns;
  const T* values;
  Index entries;
  Index first;  ///< What the positions count from.
  View<const T, 1, Layout::strided> x;
  View<T, 1, Layout::strided> y;

  YOKE_FUNCTION Index start(Index row) const { return starts[row] - first; }

  YOKE_FUNCTION void operator()(Index row) const {
    const Epilogue<T> epilogue(alpha, beta);
    T sum = 0;
    const Index end = epilogue.alpha == 0 ? 0 : start(row + 1);
    for (Index entry = start(row); entry < end; ++entry)
      sum = yoke::fma(values[entry], x(columns[entry] - first), sum);
    y(row) = epilogue(sum, &y(row));
  }
};

/// Expands to `APPLY(T, I)` for each type of value and of position.
#define YOKE_DETAIL_FOR_EACH_CSR(APPLY)          \
  YOKE_DETAIL_FOR_EACH_REAL(APPLY, std::int32_t) \
  YOKE_DETAIL_FOR_EACH_REAL(APPLY, std::int64_t)

namespace cuda {

/// The same on a `cuda` queue, where y is not empty. A kernel of the patterns would get too few
/// registers to keep its loads in flight.
template <class T, class I>
void multiply_rows(Backend& backend, const CsrProduct<T, I>& product);

}  // namespace cuda
}  // namespace yoke::detail

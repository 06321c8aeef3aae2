#include "partial_sums.cuh"

#include "kernels.hpp"

namespace yoke::detail::cuda {
namespace {

/// What the last pass needs of a product.
template <class T, class Out>
struct Target {
  Scalar<T> alpha;
  Scalar<T> beta;
  Matrix<Out> c;
  Index c_stride;
  Index outputs;
  bool dense;  ///< Whether they are all neighbours.

  __device__ void put(Index output, T sum) const {
    Out* element = c.data + output;
    if (!dense) {
      const Index row = output / c.columns;
      element = c.at(row % c.rows, output % c.columns) + row / c.rows * c_stride;
    }
    *element = Epilogue<T>(alpha, beta)(sum, element);
  }
};

}  // namespace

template <class T, class In, class Out>
void combine_partial_sums(Queue& queue, const ProductJob<T, In, Out>& job, T* partial,
                          Index count) {
  const bool dense =
      job.batch.count == 1 && job.c.column_stride == 1 && job.c.row_stride == job.c.columns;
  const Target<T, Out> target{
      job.alpha, job.beta, job.c, job.batch.c_stride, job.batch.count * job.c.rows * job.c.columns,
      dense};
  combine_into(queue, target, partial, count);
}

#define YOKE_COMBINE(...) \
  template void combine_partial_sums(Queue&, const __VA_ARGS__&, __VA_ARGS__::Sum*, Index);
YOKE_DETAIL_FOR_EACH_PRODUCT(YOKE_COMBINE)

}  // namespace yoke::detail::cuda

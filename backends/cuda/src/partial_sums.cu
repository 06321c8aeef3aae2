// Each pass combines runs of 32 sums per element, in place, until one is left.

#include "kernels.hpp"
#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {
namespace {

constexpr int threads = 128;
constexpr int run_length = 32;

/// What the last pass needs of a product.
template <class T, class Out>
struct Target {
  Scalar<T> alpha;
  Scalar<T> beta;
  Matrix<Out> c;
  Index c_stride;
  Index outputs;
};

/// `count` sums per element are left, `gap` elements apart.
template <class T, class Out>
__global__ void __launch_bounds__(threads)
    combine_kernel(const __grid_constant__ Target<T, Out> target, T* partial, Index count,
                   Index gap) {
  const Index outputs = target.outputs;
  const Index item = Index{blockIdx.x} * threads + threadIdx.x;
  const Index output = item % outputs;
  const Index first = item / outputs * run_length;
  if (first >= count) return;

  T* mine = partial + first * gap + output;
  const T sum = combine_run<run_length>(Sum<T>{}, 0,
                                        static_cast<int>(smaller(count - first, Index{run_length})),
                                        [&](int i) { return mine[i * gap]; });
  if (count > run_length) {
    *mine = sum;
  } else {
    const Matrix<Out>& c = target.c;
    const Index row = output / c.columns;
    Out* element = c.at(row % c.rows, output % c.columns) + row / c.rows * target.c_stride;
    *element = Epilogue<T>(target.alpha, target.beta)(sum, element);
  }
}

}  // namespace

template <class T, class In, class Out>
void combine_partial_sums(Queue& queue, const ProductJob<T, In, Out>& job, T* partial,
                          Index count) {
  const Target<T, Out> target{job.alpha, job.beta, job.c, job.batch.c_stride,
                              job.batch.count * job.c.rows * job.c.columns};
  for (Index gap = target.outputs; count > 1; gap *= run_length) {
    const Index runs = ceil_div(count, run_length);
    launch(queue, combine_kernel<T, Out>,
           linear_shape(ceil_div(runs * target.outputs, threads), threads), target, partial, count,
           gap);
    count = runs;
  }
}

#define YOKE_COMBINE(...) \
  template void combine_partial_sums(Queue&, const __VA_ARGS__&, __VA_ARGS__::Sum*, Index);
YOKE_DETAIL_FOR_EACH_PRODUCT(YOKE_COMBINE)

}  // namespace yoke::detail::cuda

// Each pass combines runs of 32 sums per element, in place, until one is left.

#include "gemm/equipment.hpp"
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
  bool dense;  ///< Whether they are all neighbours.
};

/// `count` sums per element are left, `gap` elements apart. `Run` is `run_length`, or at least
/// `count`.
template <int Run, class T, class Out>
__global__ void __launch_bounds__(threads)
    combine_kernel(const __grid_constant__ Target<T, Out> target, T* partial, Index count,
                   Index gap) {
  const Index item = Index{blockIdx.x} * threads + threadIdx.x;
  const bool last = count <= Run;
  const Index output = last ? item : item % target.outputs;
  const Index first = last ? 0 : item / target.outputs * Run;
  await_earlier_kernel();
  if (first >= count || output >= target.outputs) return;

  T* mine = partial + first * gap + output;
  const T sum = combine_run<Run>(Sum<T>{}, 0, static_cast<int>(smaller(count - first, Index{Run})),
                                 [&](int i) { return mine[i * gap]; });
  if (!last) {
    *mine = sum;
    return;
  }
  const Matrix<Out>& c = target.c;
  Out* element = c.data + output;
  if (!target.dense) {
    const Index row = output / c.columns;
    element = c.at(row % c.rows, output % c.columns) + row / c.rows * target.c_stride;
  }
  *element = Epilogue<T>(target.alpha, target.beta)(sum, element);
}

}  // namespace

template <class T, class In, class Out>
void combine_partial_sums(Queue& queue, const ProductJob<T, In, Out>& job, T* partial,
                          Index count) {
  constexpr int short_run = 8;
  const bool dense =
      job.batch.count == 1 && job.c.column_stride == 1 && job.c.row_stride == job.c.columns;
  const Target<T, Out> target{
      job.alpha, job.beta, job.c, job.batch.c_stride, job.batch.count * job.c.rows * job.c.columns,
      dense};
  for (Index gap = target.outputs; count > 1; gap *= run_length) {
    const Index runs = ceil_div(count, run_length);
    LaunchShape shape = linear_shape(ceil_div(runs * target.outputs, threads), threads);
    shape.early = queue.gemm_equipment().launches_early;
    launch(
        queue,
        count <= short_run ? combine_kernel<short_run, T, Out> : combine_kernel<run_length, T, Out>,
        shape, target, partial, count, gap);
    count = runs;
  }
}

#define YOKE_COMBINE(...) \
  template void combine_partial_sums(Queue&, const __VA_ARGS__&, __VA_ARGS__::Sum*, Index);
YOKE_DETAIL_FOR_EACH_PRODUCT(YOKE_COMBINE)

}  // namespace yoke::detail::cuda

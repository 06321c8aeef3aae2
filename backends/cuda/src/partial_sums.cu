// Each pass combines runs of 32 sums per element, in place, until one is left.

#include "kernels.hpp"
#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {
namespace {

constexpr int threads = 128;
constexpr int run_length = 32;

/// `count` sums per element are left, `gap` elements apart.
template <class T>
__global__ void __launch_bounds__(threads)
    combine_kernel(const __grid_constant__ ProductJob<T> job, T* partial, Index count, Index gap) {
  const Index outputs = job.c.rows * job.c.columns;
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
    T* c = job.c.at(output / job.c.columns, output % job.c.columns);
    *c = Scaling<T>(job)(sum, c);
  }
}

}  // namespace

template <class T>
void combine_partial_sums(Queue& queue, const ProductJob<T>& job, T* partial, Index count) {
  const Index outputs = job.c.rows * job.c.columns;
  for (Index gap = outputs; count > 1; gap *= run_length) {
    const Index runs = pieces(count, run_length);
    launch(queue, combine_kernel<T>, linear_shape(pieces(runs * outputs, threads), threads), job,
           partial, count, gap);
    count = runs;
  }
}

template void combine_partial_sums(Queue&, const ProductJob<float>&, float*, Index);
template void combine_partial_sums(Queue&, const ProductJob<double>&, double*, Index);

}  // namespace yoke::detail::cuda

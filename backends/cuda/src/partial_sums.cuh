#pragma once

// Combines the partial sums of many outputs pairwise. Each pass combines runs of 32 sums per
// output, in place, until one is left.

#include "gemm/equipment.hpp"
#include "yoke/core/reducers.hpp"
#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {

inline constexpr int combine_threads_per_block = 128;

/// `count` sums per output are left, `gap` elements apart. `Run` is the length of a pass's runs, or
/// at least `count`.
template <int Run, class T, class Target>
__global__ void __launch_bounds__(combine_threads_per_block)
    combine_kernel(const __grid_constant__ Target target, T* partial, Index count, Index gap) {
  const Index item = Index{blockIdx.x} * combine_threads_per_block + threadIdx.x;
  const bool last = count <= Run;
  const Index output = last ? item : item % target.outputs;
  const Index first = last ? 0 : item / target.outputs * Run;
  await_earlier_kernel();
  if (first >= count || output >= target.outputs) return;

  T* mine = partial + first * gap + output;
  const T sum = combine_run<Run>(Sum<T>{}, 0, static_cast<int>(smaller(count - first, Index{Run})),
                                 [&](int i) { return mine[i * gap]; });
  if (last) {
    target.put(output, sum);
  } else {
    *mine = sum;
  }
}

/// `Target` has a count of `outputs`, and `put(output, sum)`. `partial` holds `count` sums of each,
/// with the output's number fastest, and is overwritten.
template <class T, class Target>
void combine_into(Queue& queue, const Target& target, T* partial, Index count) {
  constexpr int run_length = 32;
  constexpr int short_run = 8;
  constexpr int threads = combine_threads_per_block;
  for (Index gap = target.outputs; count > 1; gap *= run_length) {
    const Index runs = ceil_div(count, run_length);
    LaunchShape shape = linear_shape(ceil_div(runs * target.outputs, threads), threads);
    shape.early = queue.gemm_equipment().launches_early;
    launch(queue,
           count <= short_run ? combine_kernel<short_run, T, Target>
                              : combine_kernel<run_length, T, Target>,
           shape, target, partial, count, gap);
    count = runs;
  }
}

}  // namespace yoke::detail::cuda

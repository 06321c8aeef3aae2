// The first blocks each take a leaf of a long row, with a thread for each lane of the tree. In the
// others, a warp takes a slice and a thread a row. At each step a ballot tells the rows that are
// still running where their entries lie, side by side. That needs only the lengths, so the loads of
// several steps are in flight at once. A second kernel ends the rows that have several leaves.

#include "kernels.hpp"
#include "yoke/cuda/reduce.cuh"

namespace yoke::detail::cuda {
namespace {

static_assert(gpu_slice_height == warp_size);

constexpr int threads = tree_lanes;

/// Those whose loads start together. Twice as many are no faster in doubles, and slower in floats.
constexpr int steps = 4;

/// Takes the first `count` of `steps` entries into a chain. Step i's is at `place(i)`, which the
/// whole warp calls in order.
template <class T, class Place>
__device__ T take_entries(const SpmvJob<T>& job, Index start, int count, T sum,
                          const Place& place) {
  const T* const values = job.values + start;
  const std::int32_t* const columns = job.columns + start;
  T factors[steps];
  T elements[steps];
  std::int32_t named[steps];
#pragma unroll
  for (int i = 0; i < steps; ++i) {
    const int at = place(i);
    // The matrix is read once, so it should not push x out of the caches.
    named[i] = i < count ? __ldcs(columns + at) : 0;
    factors[i] = i < count ? __ldcs(values + at) : 0;
  }
#pragma unroll
  for (int i = 0; i < steps; ++i)
    elements[i] = i < count ? __ldg(job.x + named[i] * job.x_stride) : 0;
#pragma unroll
  for (int i = 0; i < steps; ++i) {
    if (i < count) sum = yoke::fma(factors[i], elements[i], sum);
  }
  return sum;
}

template <class T>
__device__ void multiply_leaf(const SpmvJob<T>& job, Index number) {
  __shared__ T lanes[tree_lanes];
  const auto lane = static_cast<int>(threadIdx.x);
  const LongRows::Leaf leaf = job.long_rows.leaf(number);
  const int count = job.alpha.get() == 0 ? 0 : (leaf.count - lane + tree_lanes - 1) / tree_lanes;
  T sum = 0;
#pragma unroll 1
  for (int done = 0; done < count; done += steps) {
    sum = take_entries(job, leaf.start, count - done, sum,
                       [&](int i) { return (done + i) * tree_lanes + lane; });
  }
  lanes[lane] = sum;
  __syncthreads();
  if (warp_id() != 0) return;
  sum = fold_stored_lanes(Sum<T>{}, lanes, tree_lanes);
  if (lane == 0) job.finish_leaf(number, leaf.number, sum);
}

template <class T>
__device__ void multiply_short_row(const SpmvJob<T>& job, Index row) {
  if (row - lane_id() >= job.slices.rows) return;
  const std::uint8_t stored_length = job.slices.lengths[row];
  const Index start = job.slices.starts[row / warp_size];
  const Epilogue<T> epilogue(job.alpha, job.beta);
  const unsigned lanes_before = (1U << lane_id()) - 1;
  T sum = 0;
  int offset = 0;
  for (int left = epilogue.alpha == 0 ? 0 : entries_in_slice(stored_length);
       __any_sync(whole_warp, left > 0); left -= steps) {
    sum = take_entries(job, start, left, sum, [&](int i) {
      const unsigned running = __ballot_sync(whole_warp, i < left);
      const int mine = offset + __popc(running & lanes_before);
      offset += __popc(running);
      return mine;
    });
  }
  if (row >= job.slices.rows || stored_length == long_row) return;
  T* const y = job.y + row * job.y_stride;
  *y = epilogue(sum, y);
}

template <class T>
__global__ void __launch_bounds__(threads) spmv_kernel(const __grid_constant__ SpmvJob<T> job) {
  const Index block = blockIdx.x - job.long_rows.leaves;
  if (block < 0) return multiply_leaf(job, blockIdx.x);
  multiply_short_row(job, block * threads + threadIdx.x);
}

/// A warp for each long row.
template <class T>
__global__ void __launch_bounds__(threads)
    combine_rows_kernel(const __grid_constant__ SpmvJob<T> job) {
  constexpr int run = 16;
  constexpr int round = run * warp_size;
  const Index number = Index{blockIdx.x} * (threads / warp_size) + warp_id();
  const Index leaves = number < job.long_rows.count ? job.long_rows.leaves_of(number) : 0;
  if (leaves <= 1) return;
  const T* const sums = job.leaf_sums + job.long_rows.first_leaves[number];
  const T total =
      combine_leaves(Sum<T>{}, static_cast<unsigned>(ceil_div(leaves, round)), [&](Index i) {
        const auto count = static_cast<int>(smaller(leaves - i * round, Index{round}));
        const T mine = combine_run<run>(Sum<T>{}, lane_id() * run, count,
                                        [&](int leaf) { return sums[i * round + leaf]; });
        return combine_threads(Sum<T>{}, mine, (count + run - 1) / run);
      });
  if (lane_id() == 0) job.finish_long_row(number, total);
}

}  // namespace

template <class T>
void execute(Backend& backend, const SpmvJob<T>& job) {
  Queue& queue = queue_of(backend);
  launch(queue, spmv_kernel<T>,
         linear_shape(job.long_rows.leaves + ceil_div(job.slices.rows, threads), threads), job);
  if (job.leaf_sums == nullptr) return;
  launch(queue, combine_rows_kernel<T>,
         linear_shape(ceil_div(job.long_rows.count, threads / warp_size), threads), job);
}

YOKE_DETAIL_INSTANTIATE_KERNELS(SpmvJob)

}  // namespace yoke::detail::cuda

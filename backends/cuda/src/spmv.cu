// The first blocks each take a leaf of a long row, with a thread for each lane of the tree. In the
// others, a warp takes a slice and a thread a row. At each step a ballot tells the rows that are
// still running where their entries lie, side by side. That needs only the lengths, so the loads of
// several steps are in flight at once. Once few rows are left, the warp loads their entries
// together. A second kernel ends the rows that have several leaves.

#include "kernels.hpp"
#include "packet.cuh"
#include "yoke/cuda/reduce.cuh"

namespace yoke::detail::cuda {
namespace {

static_assert(gpu_slice_height == warp_size);

constexpr int threads = tree_lanes;

/// With more, a thread has too few registers for its loads.
constexpr int resident_blocks = smaller(12, resident_threads / threads);

/// Those whose loads start together. Twice as many are slower.
constexpr int steps = 4;

/// With no more rows running than this, too few of a slice's loads would be in flight.
constexpr int few_rows = warp_size / 2;

/// A thread's entries of some steps.
template <class T>
struct Batch {
  T factors[steps];
  T elements[steps];

  /// Loads the first `count` entries. Entry i is `place(i)` after `start`, which the whole warp
  /// calls in order, and `column_of` gives the column for what `columns` holds there.
  template <class Column, class Place, class ColumnOf>
  __device__ Batch(const SpmvJob<T>& job, Index start, const Column* columns, int count,
                   const Place& place, const ColumnOf& column_of) {
    const T* const values = job.values + start;
    Column named[steps];
#pragma unroll
    for (int i = 0; i < steps; ++i) {
      const int at = place(i);
      // The matrix is read once, so it should not push x out of the caches.
      named[i] = i < count ? __ldcs(columns + at) : 0;
      factors[i] = i < count ? __ldcs(values + at) : 0;
    }
#pragma unroll
    for (int i = 0; i < steps; ++i) {
      const Index column = column_of(named[i]);
      elements[i] = i < count ? __ldg(job.x + column * job.x_stride) : 0;
    }
  }

  template <class Place>
  __device__ Batch(const SpmvJob<T>& job, Index start, int count, const Place& place)
      : Batch(job, start, job.columns + start, count, place,
              [](std::int32_t column) { return column; }) {}

  __device__ T chain(T sum, int count) const {
#pragma unroll
    for (int i = 0; i < steps; ++i) {
      if (i < count) sum = yoke::fma(factors[i], elements[i], sum);
    }
    return sum;
  }
};

template <class T>
__device__ void multiply_leaf(const SpmvJob<T>& job, Index number) {
  __shared__ T lanes[tree_lanes];
  const auto lane = static_cast<int>(threadIdx.x);
  const LongRows::Leaf leaf = job.long_rows.leaf(number);
  const int count = job.alpha.get() == 0 ? 0 : (leaf.count - lane + tree_lanes - 1) / tree_lanes;
  T sum = 0;
#pragma unroll 1
  for (int done = 0; done < count; done += steps) {
    const auto place = [&](int i) { return (done + i) * tree_lanes + lane; };
    sum = Batch<T>(job, leaf.start, count - done, place).chain(sum, count - done);
  }
  lanes[lane] = sum;
  __syncthreads();
  if (warp_id() != 0) return;
  sum = fold_stored_lanes(Sum<T>{}, lanes, tree_lanes);
  if (lane == 0) job.finish_leaf(number, leaf.number, sum);
}

/// Where the rows that have a step find their entries of it. Moves `offset` past those.
__device__ int place_step(bool has_step, int& offset) {
  const unsigned running = __ballot_sync(whole_warp, has_step);
  const int mine = offset + __popc(running & ((1U << lane_id()) - 1));
  offset += __popc(running);
  return mine;
}

template <class T>
__device__ T chain_banded(const SpmvJob<T>& job, Index start, int left, std::int32_t column) {
  const auto* const gaps = reinterpret_cast<const ColumnGap*>(job.columns + start);
  T sum = 0;
  for (int offset = 0; __any_sync(whole_warp, left > 0); left -= steps) {
    sum = Batch<T>(
              job, start, gaps, left, [&](int i) { return place_step(i < left, offset); },
              [&](ColumnGap gap) { return column += gap; })
              .chain(sum, left);
  }
  return sum;
}

/// The whole warp loads the entries that are left, and hands them to their rows in shared memory.
template <class T>
__device__ T chain_ragged(const SpmvJob<T>& job, Index start, int left, T sum) {
  constexpr int window = steps * warp_size;
  using Entry = Packet<T, 2>;
  Entry* const entries = shared_values<Entry, threads * steps>() + warp_id() * window;
  int count = left;
  for (int gap = 1; gap < warp_size; gap *= 2) count += __shfl_xor_sync(whole_warp, count, gap);
  for (int offset = 0; count > 0; start += window, count -= window, offset -= window) {
    const Batch<T> batch(job, start, (count - lane_id() + warp_size - 1) / warp_size,
                         [](int i) { return i * warp_size + lane_id(); });
#pragma unroll
    for (int i = 0; i < steps; ++i)
      entries[i * warp_size + lane_id()] = {{batch.factors[i], batch.elements[i]}};
    __syncwarp();
    // A step that ends in the next window is visited there again.
    for (const int end = smaller(count, int{window}); offset < end; --left) {
      int next = offset;
      const int mine = place_step(left > 0, next);
      if (left > 0 && static_cast<unsigned>(mine) < window) {
        const Entry entry = entries[mine];
        sum = yoke::fma(entry.of[0], entry.of[1], sum);
      }
      if (next > window) break;
      offset = next;
    }
    __syncwarp();
  }
  return sum;
}

template <class T>
__device__ T chain_wide(const SpmvJob<T>& job, Index start, int left) {
  T sum = 0;
  int offset = 0;
  for (; __popc(__ballot_sync(whole_warp, left > 0)) > few_rows; left -= steps) {
    const auto place = [&](int i) { return place_step(i < left, offset); };
    sum = Batch<T>(job, start, left, place).chain(sum, left);
  }
  return __any_sync(whole_warp, left > 0) ? chain_ragged(job, start + offset, larger(left, 0), sum)
                                          : sum;
}

template <class T>
__device__ void multiply_short_row(const SpmvJob<T>& job, Index row) {
  if (row - lane_id() >= job.slices.rows) return;
  const std::uint8_t stored_length = job.slices.lengths[row];
  const Index start = job.slices.starts[row / warp_size];
  const std::int32_t base = job.slices.bases[row / warp_size];
  const int length = job.alpha.get() == 0 ? 0 : entries_in_slice(stored_length);
  const T sum =
      base == no_base ? chain_wide(job, start, length) : chain_banded(job, start, length, base);
  if (row >= job.slices.rows || stored_length == long_row) return;
  T* const y = job.y + row * job.y_stride;
  *y = Epilogue<T>(job.alpha, job.beta)(sum, y);
}

template <class T>
__global__ void __launch_bounds__(threads, resident_blocks)
    spmv_kernel(const __grid_constant__ SpmvJob<T> job) {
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

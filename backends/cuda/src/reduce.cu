#include "crossed_rows.cuh"
#include "gemm/equipment.hpp"
#include "kernels.hpp"
#include "yoke/backends/crossing.hpp"
#include "yoke/core/allocation.hpp"
#include "yoke/core/error.hpp"

namespace yoke::detail::cuda {
namespace {

template <class R, bool Packed>
struct StoredTerms {
  using T = typename R::Element;
  using Value = typename R::Value;

  static constexpr bool writes = false;

  R reducer;
  Index count;
  const T* x;
  const T* y;
  LoopNest<2> nest;

  __device__ Value leaf(Index first, int terms) const {
    if constexpr (Packed) {
      return packed_leaf<R>(x + first, y + first, first, terms);
    } else if (nest.rank == 1) {
      const Index x_stride = nest.strides[0][0];
      const Index y_stride = nest.strides[1][0];
      return strided_leaf<R>(x + first * x_stride, x_stride, y + first * y_stride, y_stride, first,
                             terms);
    } else {
      return reduce_leaf<1>(reducer, terms, [&](Value lane, int term) {
        const LoopNest<2>::Offsets at = nest.offsets(first + term);
        return R::take(lane, x[at.of[0]], R::reads_y ? y[at.of[1]] : T{}, first + term);
      });
    }
  }

  __device__ static ResultOf<R> finish(Value total) { return R::finish(total); }
};

/// One leaf of dense terms, where latency is all. Each lane has a thread, so every load is in
/// flight at once.
template <class R, class T>
__global__ void __launch_bounds__(tree_lanes)
    one_leaf_kernel(const T* x, const T* y, int count, Destination destination) {
  const auto lane = static_cast<int>(threadIdx.x);
  T xs[tree_rows] = {};
  T ys[tree_rows] = {};
#pragma unroll
  for (int row = 0; row < tree_rows; ++row) {
    if (row * tree_lanes + lane < count) xs[row] = x[row * tree_lanes + lane];
    if (row * tree_lanes + lane < count && R::reads_y) ys[row] = y[row * tree_lanes + lane];
  }
  auto value = R::identity();
#pragma unroll
  for (int row = 0; row < tree_rows; ++row) {
    const int term = row * tree_lanes + lane;
    if (term < count) value = R::take(value, xs[row], ys[row], term);
  }
  auto* lanes = shared_values<typename R::Value, tree_lanes>();
  lanes[lane] = value;
  __syncthreads();
  if (warp_id() != 0) return;
  value = fold_stored_lanes(R{}, lanes, tree_lanes);
  if (lane == 0) destination.deliver<false>(R::finish(value));
}

/// Leaves the value of each leaf of crossed rows in a workspace. That is empty if there is no
/// memory.
template <class R>
Allocation reduce_crossed_rows(Queue& queue, const NarrowTerms<R>& terms, Index neighbours,
                               Index length) {
  using Value = typename R::Value;
  constexpr Index staged = Index{staged_leaves<R>} * leaf_size;
  constexpr Index most_short_length = smaller(staged / 6, Index{640});
  const bool is_short = length <= most_short_length;
  const Index band = smaller(neighbours, Index{warp_size});
  const Index skew = smaller(length % leaf_size, leaf_size - length % leaf_size);
  const bool is_skewed = length > Index{2} * leaf_size && skew * band > tree_lanes;
  const Index leaves = ceil_div(terms.count, leaf_size);
  Allocation values;
  try {
    values = Allocation(queue, leaves * (is_skewed ? lane_parts : 1) * sizeof(Value),
                        MemorySpace::device, Activity::current());
  } catch (const OutOfMemory&) {
    return values;
  }
  if (is_short) {
    const Index rows = ceil_div(staged, length) + (staged % length == 0 ? 0 : 1);
    launch(queue, short_rows_kernel<R>, linear_shape(ceil_div(terms.count, staged), reduce_threads),
           terms, {Divider(length), Divider(rows), length % 8 == 0 ? 1U : 0U}, values.as<Value>());
    return values;
  }
  const Index windows = ceil_div(length, leaf_size);
  const Index runs = is_skewed ? ceil_div(windows, most_run_leaves<Value>) : windows;
  const Index items = windows == 1 ? leaves : round_up(terms.count / length, band) * runs;
  const LongRuns rows{Divider(length), Divider(band), Divider(runs),
                      static_cast<int>(ceil_div(windows, runs))};
  LaunchShape shape = linear_shape(ceil_div(items, warp_size), reduce_threads);
  if (!is_skewed) {
    launch(queue, long_rows_kernel<R>, shape, terms, rows, values.as<Value>());
    return values;
  }
  shape.grid.y = lane_parts;
  launch(queue, skewed_rows_kernel<R>, shape, terms, rows, values.as<Value>());
  shape = linear_shape(ceil_div(leaves, reduce_threads), reduce_threads);
  shape.early = queue.gemm_equipment().launches_early;
  launch(queue, fold_parts_kernel<R>, shape, values.as<Value>(), leaves);
  return values;
}

template <class R, class T>
void reduce_narrow_nest(Queue& queue, const ReductionJob<T>& job) {
  const auto reduce = [&](const auto& terms) {
    send_result<ResultOf<R>>(queue, job.result, job.to_caller, [&](Destination destination) {
      launch_reduction(queue, terms, destination);
    });
  };
  const NarrowTerms<R> terms{{}, job.nest.size, job.x, job.y, NarrowNest(job.nest)};
  if constexpr (has_fixed_order<R>) {
    // Up to this length, a warp's neighbouring terms lie in few cache lines as they are.
    constexpr Index most_plain_length = 8;
    const Crossing crossing = crossing_of(job);
    const Index length = crossing ? elements_per_step(job.nest, crossing.dimension) : 0;
    if (length > most_plain_length) {
      const Allocation values =
          reduce_crossed_rows(queue, terms, job.nest.extents[crossing.dimension], length);
      if (!values.empty()) {
        return reduce(
            StoredLeaves<R>{{}, ceil_div(terms.count, leaf_size), values.as<typename R::Value>()});
      }
    }
  }
  reduce(terms);
}

}  // namespace

template <class T>
void execute(Backend& backend, const ReductionJob<T>& job) {
  Queue& queue = queue_of(backend);
  const bool packed = job.nest.contiguous() && misalignment(job.x) == 0 && misalignment(job.y) == 0;
  with_reduction<T>(job.reduction, [&]<class R>(R) {
    if (job.nest.rank > 1 && NarrowNest<2>::holds(job.nest))
      return reduce_narrow_nest<R>(queue, job);
    send_result<ResultOf<R>>(queue, job.result, job.to_caller, [&](Destination destination) {
      if (job.nest.contiguous() && job.nest.size <= leaf_size) {
        launch(queue, one_leaf_kernel<R, T>, linear_shape(1, tree_lanes), job.x, job.y,
               static_cast<int>(job.nest.size), destination);
      } else if (packed) {
        launch_reduction(queue, StoredTerms<R, true>{{}, job.nest.size, job.x, job.y, job.nest},
                         destination);
      } else {
        launch_reduction(queue, StoredTerms<R, false>{{}, job.nest.size, job.x, job.y, job.nest},
                         destination);
      }
    });
  });
}

YOKE_DETAIL_INSTANTIATE_KERNELS(ReductionJob)

}  // namespace yoke::detail::cuda

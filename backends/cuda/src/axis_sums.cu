// An item is one leaf of a line. If lines have several, their sums wait in a workspace for a second
// kernel.
//
// A group of threads takes an item, and each thread some of the tree's lanes, evenly spaced. It
// has 4 lanes of several items where a group lies in a warp, and 16 lanes of one item where a
// warp's threads have neighbouring lines. Lanes start at +0, so a zero may stand
// for a term that is missing.

#include <bit>

#include "kernels.hpp"
#include "leaves.cuh"
#include "partial_sums.cuh"
#include "yoke/core/allocation.hpp"

namespace yoke::detail::cuda {
namespace {

constexpr int threads = 256;
constexpr int few_lanes = tree_lanes / warp_size;
constexpr int many_lanes = 16;

/// A thread keeps at least 64 bytes in flight.
template <class T, int Lanes>
constexpr int items_per_thread = larger(64 / static_cast<int>(sizeof(T)) / Lanes, 1);

template <class T>
struct Items {
  struct Item {
    T* sum;
    const T* terms;
    int count;  ///< 0 past the last item.
  };

  T* sums;
  const T* x;
  Index length;
  Index stride;
  LoopNest<3> nest;  ///< Its operands are the sums, x, and the number of an item's first term.

  __device__ Item operator[](Index number) const {
    if (number >= nest.size) return {sums, x, 0};
    const auto [sum, terms, first] = nest.offsets(number).of;
    return {sums + sum, x + terms, static_cast<int>(smaller(length - first, Index{leaf_size}))};
  }
};

/// A warp takes a long, dense and aligned leaf.
template <class T>
__global__ void __launch_bounds__(threads, 4)
    packed_kernel(const __grid_constant__ Items<T> items) {
  const auto item = items[Index{blockIdx.x} * (threads / warp_size) + warp_id()];
  if (item.count == 0) return;
  const T sum = packed_leaf<SumOf<T>>(item.terms, item.terms, 0, item.count);
  if (lane_id() == 0) *item.sum = sum;
}

/// A group has 2^`group_bits` threads, and each of them `Lanes` lanes.
template <class T, int Lanes>
__global__ void __launch_bounds__(threads, 3)
    groups_kernel(const __grid_constant__ Items<T> items, int group_bits) {
  constexpr bool in_warp = Lanes == few_lanes;
  constexpr int count = items_per_thread<T, Lanes>;
  const auto thread = static_cast<int>(threadIdx.x);
  const int group = 1 << group_bits;
  const int groups = threads >> group_bits;
  const int member = in_warp ? thread & (group - 1) : thread / groups;
  const int slot = in_warp ? thread >> group_bits : thread & (groups - 1);

  typename Items<T>::Item mine[count];
#pragma unroll
  for (int i = 0; i < count; ++i) mine[i] = items[(Index{blockIdx.x} * count + i) * groups + slot];
  T lanes[count][Lanes] = {};
  const auto longest = static_cast<int>(smaller(items.length, Index{leaf_size}));
  const Index step = group * items.stride;
#pragma unroll
  for (int i = 0; i < count; ++i) mine[i].terms += member * items.stride;
#pragma unroll 1
  for (int first = member; first < longest; first += tree_lanes) {
    T terms[count][Lanes] = {};
#pragma unroll
    for (int k = 0; k < count * Lanes; ++k) {
      auto& item = mine[k % count];
      if (first + k / count * group < item.count) terms[k % count][k / count] = __ldg(item.terms);
      item.terms += step;
    }
#pragma unroll
    for (int k = 0; k < count * Lanes; ++k)
      lanes[k % count][k / count] += terms[k % count][k / count];
  }

#pragma unroll
  for (int i = 0; i < count; ++i) {
    T sum = combine_run<Lanes>(Sum<T>{}, 0, Lanes, [&](int k) {
      int reversed = 0;  // Pairwise in this order is by halves.
#pragma unroll
      for (int bit = 1; bit < Lanes; bit *= 2) reversed = 2 * reversed + k / bit % 2;
      return lanes[i][reversed];
    });
    if constexpr (in_warp) {
      for (int half = group / 2; half > 0; half /= 2) sum += shuffle(sum, lane_id() ^ half);
    } else {
      T* const shared = shared_values<T, threads>();
      for (int half = threads / 2; half >= groups; half /= 2) {
        if (thread >= half && thread < 2 * half) shared[thread] = sum;
        __syncthreads();
        if (thread < half) sum += shared[thread + half];
      }
    }
    if (member == 0 && mine[i].count > 0) *mine[i].sum = sum;
  }
}

template <class T>
struct Lines {
  T* out;
  Index outputs;
  LoopNest<2> nest;

  __device__ void put(Index line, T sum) const { out[nest.offsets(line).of[0]] = sum; }
};

/// The items, in the order of memory. With several leaves, their sums are [leaf][line].
template <class T>
LoopNest<3> items_of(const AxisSumJob<T>& job, Index leaves) {
  const LoopNest<2>& lines = job.nest;
  const int of_leaves = leaves == 1 ? lines.rank : lines.rank - (job.lies_across() ? 1 : 0);
  LoopNest<3> items{lines.rank + (leaves == 1 ? 0 : 1), lines.size * leaves, {}, {}};
  const auto set = [&](int d, Index extent, Index of_sums, Index of_x, Index of_terms) {
    items.extents[d] = extent;
    items.strides[0][d] = of_sums;
    items.strides[1][d] = of_x;
    items.strides[2][d] = of_terms;
  };
  Index dense = 1;
  for (int d = lines.rank - 1; d >= 0; dense *= lines.extents[d--]) {
    set(d < of_leaves ? d : d + 1, lines.extents[d], leaves == 1 ? lines.strides[0][d] : dense,
        lines.strides[1][d], 0);
  }
  if (leaves > 1) set(of_leaves, leaves, lines.size, leaf_size * job.stride, leaf_size);
  return items;
}

/// Whether nearly all terms lie in whole leaves that move as packets.
template <class T>
bool has_packed_leaves(const AxisSumJob<T>& job) {
  bool packed = job.length % leaf_size == 0 || job.length > Index{4} * leaf_size;
  for (int d = 0; d < job.nest.rank; ++d) {
    packed = packed && packs(job.x, job.stride, job.nest.size > 1 ? job.nest.strides[1][d] : 0);
  }
  return packed;
}

}  // namespace

template <class T>
void execute(Backend& backend, const AxisSumJob<T>& job) {
  constexpr Index sector_bytes = 32;
  Queue& queue = queue_of(backend);
  const LoopNest<2>& lines = job.nest;
  const Index leaves = ceil_div(job.length, leaf_size);
  const Allocation workspace = leaves == 1 ? Allocation()
                                           : Allocation(backend, leaves * lines.size * sizeof(T),
                                                        MemorySpace::device, "sum_along");
  const Items<T> items{leaves == 1 ? job.out : workspace.as<T>(), job.x, job.length, job.stride,
                       items_of(job, leaves)};
  const auto run_groups = [&]<int Lanes>(std::integral_constant<int, Lanes>) {
    const Index group = power_of_two_above(ceil_div(smaller(job.length, Index{tree_lanes}), Lanes));
    const Index block_items = threads / group * items_per_thread<T, Lanes>;
    launch(queue, groups_kernel<T, Lanes>,
           linear_shape(ceil_div(items.nest.size, block_items), threads), items,
           std::countr_zero(static_cast<unsigned>(group)));
  };

  if (has_packed_leaves(job)) {
    launch(queue, packed_kernel<T>,
           linear_shape(ceil_div(items.nest.size, threads / warp_size), threads), items);
  } else if (job.lies_across() && job.length > few_lanes &&
             lines.extents[lines.rank - 1] * Index{sizeof(T)} >= sector_bytes) {
    run_groups(std::integral_constant<int, many_lanes>{});
  } else {
    run_groups(std::integral_constant<int, few_lanes>{});
  }
  combine_into(queue, Lines<T>{job.out, lines.size, lines}, workspace.as<T>(), leaves);
}

YOKE_DETAIL_INSTANTIATE_KERNELS(AxisSumJob)

}  // namespace yoke::detail::cuda

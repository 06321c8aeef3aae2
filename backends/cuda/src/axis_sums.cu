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
#include "narrow_nest.cuh"
#include "packet.cuh"
#include "partial_sums.cuh"
#include "yoke/core/allocation.hpp"

namespace yoke::detail::cuda {
namespace {

constexpr int thread_bits = 8;
constexpr int threads = 1 << thread_bits;
constexpr int few_lanes = tree_lanes / warp_size;
constexpr int many_lanes = 16;

/// A thread keeps at least 64 bytes in flight.
template <class T, int Lanes>
constexpr int items_per_thread = larger(64 / static_cast<int>(sizeof(T)) / Lanes, 1);

/// `Nest`'s operands are the sums, x, and the number of an item's first term.
template <class T, class Nest>
struct Items {
  template <int Count>
  struct Some {
    decltype(locate<Count>(std::declval<Nest>(), std::declval<Index (*)(int)>())) places;
    int counts[Count];  ///< Of their terms. 0 past the last item.
  };

  T* sums;
  const T* x;
  Index length;
  Index stride;
  Index count;
  Nest nest;

  /// Items `first`, `first + step` and so on.
  template <int Count>
  __device__ Some<Count> find(Index first, int step) const {
    Some<Count> some{locate<Count>(nest, [&](int i) { return first + i * step; }), {}};
    const auto left = static_cast<int>(smaller(count - first, Index{Count} * step));
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      using Offset = std::remove_reference_t<decltype(some.places.of[2][i])>;
      const Offset terms = static_cast<Offset>(length) - some.places.of[2][i];
      some.counts[i] = i * step < left ? static_cast<int>(smaller(terms, Offset{leaf_size})) : 0;
    }
    return some;
  }
};

/// A warp takes a long, dense and aligned leaf.
template <class T, class Nest>
__global__ void __launch_bounds__(threads, 4)
    packed_kernel(const __grid_constant__ Items<T, Nest> items) {
  const auto mine =
      items.template find<1>(Index{blockIdx.x} * (threads / warp_size) + warp_id(), 1);
  if (mine.counts[0] == 0) return;
  const T* const terms = items.x + mine.places.of[1][0];
  const T sum = packed_leaf<SumOf<T>>(terms, terms, 0, mine.counts[0]);
  if (lane_id() == 0) items.sums[mine.places.of[0][0]] = sum;
}

/// As many blocks as have the registers to keep all their loads in flight.
template <class T, int Lanes, bool Short>
constexpr int resident_groups =
    smaller(Short && Lanes == many_lanes && sizeof(T) == 4 ? 6 : 4, resident_threads / threads);

/// A group has 2^`group_bits` threads, and each of them `Lanes` lanes. `Short` items have no more
/// terms than lanes.
template <class T, class Nest, int Lanes, bool Short>
__global__ void __launch_bounds__(threads, (resident_groups<T, Lanes, Short>))
    groups_kernel(const __grid_constant__ Items<T, Nest> items, int group_bits) {
  constexpr bool in_warp = Lanes == few_lanes;
  constexpr int count = items_per_thread<T, Lanes>;
  constexpr int batch = smaller(Lanes, 64 / static_cast<int>(sizeof(T)));
  const auto thread = static_cast<int>(threadIdx.x);
  const int group = 1 << group_bits;
  const int groups = threads >> group_bits;
  const int member = in_warp ? thread & (group - 1) : thread >> (thread_bits - group_bits);
  const int slot = in_warp ? thread >> group_bits : thread & (groups - 1);

  const auto mine = items.template find<count>(Index{blockIdx.x} * count * groups + slot, groups);
  using Offset = std::remove_cvref_t<decltype(mine.places.of[1][0])>;
  const auto stride = static_cast<Offset>(items.stride);
  T lanes[count][Lanes] = {};
  const int longest =
      Short ? member + 1 : static_cast<int>(smaller(items.length, Index{leaf_size}));
#pragma unroll 1
  for (int first = member; first < longest; first += tree_lanes) {
#pragma unroll
    for (int done = 0; done < Lanes; done += batch) {
      T terms[count][batch] = {};
#pragma unroll
      for (int k = 0; k < count * batch; ++k) {
        const int i = k % count;
        const int term = first + (done + k / count) * group;
        if (term < mine.counts[i])
          terms[i][k / count] = __ldg(items.x + (mine.places.of[1][i] + term * stride));
      }
#pragma unroll
      for (int k = 0; k < count * batch; ++k)
        lanes[k % count][done + k / count] += terms[k % count][k / count];
    }
  }

  T sums[count];
#pragma unroll
  for (int i = 0; i < count; ++i) {
    sums[i] = combine_run<Lanes>(Sum<T>{}, 0, Lanes, [&](int k) {
      int reversed = 0;  // Pairwise in this order is by halves.
#pragma unroll
      for (int bit = 1; bit < Lanes; bit *= 2) reversed = 2 * reversed + k / bit % 2;
      return lanes[i][reversed];
    });
  }
  if constexpr (in_warp) {
#pragma unroll 1
    for (int half = group / 2; half > 0; half /= 2) {
      for (T& sum : sums) sum += __shfl_xor_sync(whole_warp, sum, half);
    }
  } else {
    static_assert(count == 1);
    T* const shared = shared_values<T, threads>();
    for (int half = threads / 2; half >= groups; half /= 2) {
      if (thread >= half && thread < 2 * half) shared[thread] = sums[0];
      __syncthreads();
      if (thread < half) sums[0] += shared[thread + half];
    }
  }
#pragma unroll
  for (int i = 0; i < count; ++i) {
    if (member == 0 && mine.counts[i] > 0) items.sums[mine.places.of[0][i]] = sums[i];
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

template <class T, class Nest>
void sum_items(Queue& queue, const AxisSumJob<T>& job, const Items<T, Nest>& items) {
  const auto run_groups = [&]<int Lanes>(std::integral_constant<int, Lanes>) {
    const Index group = power_of_two_above(ceil_div(smaller(job.length, Index{tree_lanes}), Lanes));
    const Index block_items = threads / group * items_per_thread<T, Lanes>;
    launch(queue,
           job.length <= tree_lanes ? groups_kernel<T, Nest, Lanes, true>
                                    : groups_kernel<T, Nest, Lanes, false>,
           linear_shape(ceil_div(items.count, block_items), threads), items,
           std::countr_zero(static_cast<unsigned>(group)));
  };
  if (has_packed_leaves(job)) {
    launch(queue, packed_kernel<T, Nest>,
           linear_shape(ceil_div(items.count, threads / warp_size), threads), items);
  } else if (job.lies_across() && job.length > few_lanes &&
             job.nest.extents[job.nest.rank - 1] * Index{sizeof(T)} >= sector_bytes) {
    run_groups(std::integral_constant<int, many_lanes>{});
  } else {
    run_groups(std::integral_constant<int, few_lanes>{});
  }
}

}  // namespace

template <class T>
void execute(Backend& backend, const AxisSumJob<T>& job) {
  Queue& queue = queue_of(backend);
  const Index leaves = ceil_div(job.length, leaf_size);
  const Allocation workspace = leaves == 1 ? Allocation()
                                           : Allocation(backend, leaves * job.nest.size * sizeof(T),
                                                        MemorySpace::device, "sum_along");
  T* const sums = leaves == 1 ? job.out : workspace.as<T>();
  const LoopNest<3> items = items_of(job, leaves);
  const auto run = [&]<class Nest>(const Nest& nest) {
    sum_items(queue, job, Items<T, Nest>{sums, job.x, job.length, job.stride, items.size, nest});
  };
  // A leaf's terms go on from its place.
  const Index reach =
      smaller(job.length, Index{leaf_size}) * larger(std::abs(job.stride), Index{1});
  NarrowNest<3>::holds(items, reach) ? run(NarrowNest(items)) : run(items);
  combine_into(queue, Lines<T>{job.out, job.nest.size, job.nest}, workspace.as<T>(), leaves);
}

YOKE_DETAIL_INSTANTIATE_KERNELS(AxisSumJob)

}  // namespace yoke::detail::cuda

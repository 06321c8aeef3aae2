#pragma once

// The reduction tree in one launch. A block reduces a run of 2^j leaves in rounds, in which its
// warps take neighbouring leaves. Blocks then meet in groups: each stores its value and takes a
// ticket, and the one that arrives last combines the group and carries it up a level. Who arrives
// last changes who does the work, never its order.

#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {

inline constexpr int reduce_warps = 8;
inline constexpr int reduce_threads = reduce_warps * warp_size;
inline constexpr int values_per_thread = 4;
inline constexpr int group_size = values_per_thread * warp_size;

/// Two levels of groups.
inline constexpr Index most_reduce_blocks = Index{group_size} * group_size;

/// Where a result goes: to memory, to the host's mailbox, or nowhere.
struct Destination {
  void* value = nullptr;
  Mailbox mailbox{};

  /// `Ordered` shows the host all that the kernel has written first, which takes a microsecond.
  template <bool Ordered = true, class Result>
  __device__ void deliver(const Result& result) const {
    if (value != nullptr) *static_cast<Result*>(value) = result;
    if (mailbox.words == nullptr) return;
    if (Ordered) __threadfence_system();
    unsigned parts[(sizeof(Result) + 3) / 4] = {};
    ::memcpy(parts, &result, sizeof(Result));
    volatile std::uint64_t* word = mailbox.words;
    for (const unsigned part : parts) *word++ = std::uint64_t{mailbox.stamp} << 32 | part;
  }
};

/// Combines `count` leaves pairwise, as PairwiseCombiner does. Thread l keeps the subtree of 2^l
/// leaves that waits for its neighbour.
template <class Reducer, class Leaf>
__device__ typename Reducer::Value combine_leaves(const Reducer& reducer, unsigned count,
                                                  const Leaf& leaf) {
  auto waiting = reducer.identity();
  auto value = waiting;
  for (unsigned i = 0; i < count; ++i) {
    value = leaf(i);
    // The last leaf joins every waiting subtree. Any other joins those that it completes.
    const unsigned joins = i + 1 == count ? i : i & ~(i + 1);
    for (unsigned left = joins; left != 0; left &= left - 1) {
      value = reducer.combine(cuda::shuffle(waiting, __ffs(static_cast<int>(left)) - 1), value);
    }
    if (i + 1 == count) break;
    value = cuda::shuffle(value, 0);
    if (lane_id() == __popc(joins)) waiting = value;
  }
  return value;
}

/// Takes a block's value up the tree. One warp of each block calls it, with the value in thread 0.
/// Returns true in the one warp that ends with the total.
template <class Reducer, class Value>
__device__ bool combine_blocks(const Reducer& reducer, Value& value, ReductionScratch scratch) {
  auto* values = static_cast<Value*>(scratch.values);
  unsigned* tickets = scratch.tickets;
  for (unsigned place = blockIdx.x, count = gridDim.x; count > 1;) {
    const unsigned group = place / group_size;
    const auto members =
        static_cast<int>(smaller(count - group * group_size, unsigned{group_size}));
    const auto last_ticket = static_cast<unsigned>(members - 1);
    unsigned ticket = 0;
    if (lane_id() == 0) {
      values[place] = value;
      __threadfence();
      ticket = atomicInc(&tickets[group], last_ticket);  // Wraps to 0 for the next launch.
    }
    if (__shfl_sync(whole_warp, ticket, 0) != last_ticket) return false;
    __syncwarp();
    __threadfence();

    const Value* mine = values + Index{group} * group_size;
    value = cuda::combine_run<values_per_thread>(reducer, lane_id() * values_per_thread, members,
                                                 [&](int i) { return mine[i]; });
    value = cuda::combine_threads(reducer, value,
                                  static_cast<int>(ceil_div(members, values_per_thread)));
    values += count;
    count = static_cast<unsigned>(ceil_div(count, group_size));
    tickets += count;
    place = group;
  }
  return true;
}

/// The leaves whose values a block keeps in shared memory at once.
template <class Value>
inline constexpr int leaves_per_round = sizeof(Value) <= 64 ? warp_size : reduce_warps;

/// Left to itself, the compiler would save registers and keep fewer loads in flight.
template <class Value>
inline constexpr int resident_reduce_blocks =
    sizeof(Value) <= 16 ? 4 : (sizeof(Value) <= 32 ? 3 : 1);

/// `Terms` has a `reducer`, a `count`, `leaf(first, count)`, which a warp calls together,
/// `finish(total)`, and whether it `writes` to memory.
template <class Terms>
__global__ void __launch_bounds__(reduce_threads,
                                  least_resident(resident_reduce_blocks<typename Terms::Value>))
    reduce_kernel(const __grid_constant__ Terms terms, Index leaves_per_block,
                  ReductionScratch scratch, Destination destination) {
  using Value = typename Terms::Value;
  constexpr int round_size = leaves_per_round<Value>;
  const auto& reducer = terms.reducer;
  Value* totals = shared_values<Value, round_size>();
  const Index block_first = blockIdx.x * leaves_per_block;
  const Index leaves = smaller(ceil_div(terms.count, leaf_size) - block_first, leaves_per_block);

  // Every warp follows the rounds, so that all reach the barriers.
  const auto rounds = static_cast<unsigned>(ceil_div(leaves, round_size));
  Value value = cuda::combine_leaves(reducer, rounds, [&](unsigned round) {
    const Index done = Index{round} * round_size;
    const auto count = static_cast<int>(smaller(leaves - done, Index{round_size}));
    if (round > 0) __syncthreads();
#pragma unroll 1
    for (int leaf = warp_id(); leaf < count; leaf += reduce_warps) {
      const Index first = (block_first + done + leaf) * leaf_size;
      const Value total =
          terms.leaf(first, static_cast<int>(smaller(terms.count - first, Index{leaf_size})));
      if (lane_id() == 0) totals[leaf] = total;
    }
    __syncthreads();
    if (warp_id() != 0) return reducer.identity();
    return cuda::combine_threads(reducer, totals[smaller(lane_id(), count - 1)], count);
  });
  if (warp_id() == 0 && cuda::combine_blocks(reducer, value, scratch) && lane_id() == 0) {
    destination.deliver<Terms::writes>(terms.finish(value));
  }
}

/// The most blocks whose values, and their groups' values, fit the scratch.
template <class Value>
constexpr Index reduce_block_limit() {
  return smaller(most_reduce_blocks, Index{ReductionScratch::value_bytes / sizeof(Value)} * 3 / 4);
}

/// Calls `launch(destination)` to put a Result in `result`. If that is a host variable, waits.
template <class Result, class Launch>
void send_result(Queue& queue, void* result, bool to_caller, const Launch& launch) {
  static_assert(sizeof(Result) <= Mailbox::capacity,
                "a reduction's value may take at most 4096 bytes");
  if (!to_caller) return launch(Destination{result});
  queue.receive(result, sizeof(Result), [&](Mailbox box) { launch(Destination{nullptr, box}); });
}

/// A block takes `least` leaves, or up to `wanted` while that still leaves each multiprocessor 16
/// blocks, or as many as the scratch demands.
template <class Value>
Index block_leaves(const Queue& queue, Index leaves, Index least, Index wanted) {
  const Index filling = smaller(ceil_div(leaves, Index{16} * queue.multiprocessors()), wanted);
  return power_of_two_above(
      larger(larger(least, filling), ceil_div(leaves, reduce_block_limit<Value>())));
}

template <class Terms>
void launch_reduction(Queue& queue, const Terms& terms, Destination destination) {
  using Value = typename Terms::Value;
  const Index leaves = larger(ceil_div(terms.count, leaf_size), Index{1});
  const Index each = block_leaves<Value>(queue, leaves, reduce_warps, leaves_per_round<Value>);
  cuda::launch(queue, reduce_kernel<Terms>, linear_shape(ceil_div(leaves, each), reduce_threads),
               terms, each, queue.reduction_scratch(), destination);
}

}  // namespace yoke::detail::cuda

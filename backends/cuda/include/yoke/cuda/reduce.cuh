#pragma once

// The reduction tree in one launch. A warp reduces a run of 2^j leaves, and a block's warps combine
// through shared memory. Blocks then meet in groups: each stores its value and takes a ticket, and
// the one that arrives last combines the group and carries it up a level. Who arrives last changes
// who does the work, never its order.

#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {

inline constexpr int reduce_warps = 8;
inline constexpr int reduce_threads = reduce_warps * warp_size;
inline constexpr int values_per_thread = 4;
inline constexpr int group_size = values_per_thread * warp_size;

/// Two levels of groups. Many short blocks leave the GPU less idle at the end than a few long ones.
inline constexpr Index most_reduce_blocks = Index{group_size} * group_size;

/// Where a result goes: to memory, and then to the host's flag if there is one.
struct Destination {
  void* value;
  unsigned* flag = nullptr;
  unsigned stamp = 0;

  template <class Result>
  __device__ void deliver(const Result& result) const {
    *static_cast<Result*>(value) = result;
    if (flag == nullptr) return;
    __threadfence_system();
    *static_cast<volatile unsigned*>(flag) = stamp;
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
      value = reducer.combine(shuffle(waiting, __ffs(static_cast<int>(left)) - 1), value);
    }
    if (i + 1 == count) break;
    value = shuffle(value, 0);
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
    value = combine_run<values_per_thread>(reducer, lane_id() * values_per_thread, members,
                                           [&](int i) { return mine[i]; });
    value = combine_threads(reducer, value, static_cast<int>(pieces(members, values_per_thread)));
    values += count;
    count = static_cast<unsigned>(pieces(count, group_size));
    tickets += count;
    place = group;
  }
  return true;
}

/// `Terms` has a `reducer`, a `count`, `leaf(first, count)`, which a warp calls together, and
/// `finish(total)`.
template <class Terms>
__global__ void __launch_bounds__(reduce_threads)
    reduce_kernel(const __grid_constant__ Terms terms, Index leaves_per_warp,
                  ReductionScratch scratch, Destination destination) {
  const auto& reducer = terms.reducer;
  using Value = decltype(reducer.identity());
  const Index leaves = pieces(terms.count, leaf_size);
  const Index block_first = Index{blockIdx.x} * reduce_warps * leaves_per_warp;
  const auto leaves_of = [&](int warp) {
    return larger(smaller(leaves - block_first - warp * leaves_per_warp, leaves_per_warp),
                  Index{0});
  };

  const Index warp_first = block_first + warp_id() * leaves_per_warp;
  Value value =
      combine_leaves(reducer, static_cast<unsigned>(leaves_of(warp_id())), [&](unsigned i) {
        const Index first = (warp_first + i) * leaf_size;
        return terms.leaf(first, static_cast<int>(smaller(terms.count - first, Index{leaf_size})));
      });

  Value* warp_values = shared_values<Value, reduce_warps>();
  if (lane_id() == 0) warp_values[warp_id()] = value;
  __syncthreads();
  if (warp_id() != 0) return;
  const int warps =
      __popc(__ballot_sync(whole_warp, lane_id() < reduce_warps && leaves_of(lane_id()) > 0));
  value = combine_threads(reducer, warp_values[lane_id() % reduce_warps], warps);

  if (combine_blocks(reducer, value, scratch) && lane_id() == 0) {
    destination.deliver(terms.finish(value));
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
  queue.receive(result, sizeof(Result),
                [&](Mailbox box) { launch(Destination{box.value, box.flag, box.stamp}); });
}

template <class Terms>
void launch_reduction(Queue& queue, const Terms& terms, Destination destination) {
  using Value = decltype(terms.reducer.identity());
  const Index warp_rounds = larger(pieces(terms.count, Index{leaf_size} * reduce_warps), Index{1});
  const Index leaves_per_warp =
      power_of_two_above(pieces(warp_rounds, reduce_block_limit<Value>()));
  launch(queue, reduce_kernel<Terms>,
         linear_shape(pieces(warp_rounds, leaves_per_warp), reduce_threads), terms, leaves_per_warp,
         queue.reduction_scratch(), destination);
}

}  // namespace yoke::detail::cuda

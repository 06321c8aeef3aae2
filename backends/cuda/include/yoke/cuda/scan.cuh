#pragma once

// `parallel_scan` in one pass. A block takes a tile, and a thread a run. Small values are computed
// and written with neighbouring threads on neighbouring indices, and reach their runs through
// shared memory. look_back.cuh joins the tiles.

#include "yoke/core/box.hpp"
#include "yoke/core/scan_order.hpp"
#include "yoke/cuda/look_back.cuh"
#include "yoke/cuda/reduce.cuh"

namespace yoke::detail::cuda {

inline constexpr int scan_threads = scan_tile_size / scan_radix;

/// A thread's run, and its way in and out. `count` is the number of terms in the tile.
template <class Value, bool Staged = (sizeof(Value) <= 8)>
struct Run {
  Value of[scan_radix];

  template <class Load>
  __device__ void load(int count, const Load& term) {
#pragma unroll
    for (int i = 0; i < scan_radix; ++i) {
      if (place(i) < count) of[i] = term(place(i));
    }
  }

  __device__ void set_aside() {}

  template <class Store>
  __device__ void store(int count, const Store& write) {
#pragma unroll
    for (int i = 0; i < scan_radix; ++i) {
      if (place(i) < count) write(place(i), of[i]);
    }
  }

  /// Where in the tile the run's term i is.
  __device__ static int place(int i) { return static_cast<int>(threadIdx.x) * scan_radix + i; }
};

template <class Value>
struct Run<Value, true> : Run<Value, false> {
  using Run<Value, false>::of;
  using Run<Value, false>::place;

  template <class Load>
  __device__ void load(int count, const Load& term) {
#pragma unroll
    for (int i = 0; i < scan_radix; ++i) {
      if (striped(i) < count) of[i] = term(striped(i));
    }
#pragma unroll
    for (int i = 0; i < scan_radix; ++i) staged(striped(i)) = of[i];
    __syncwarp();
#pragma unroll
    for (int i = 0; i < scan_radix; ++i) of[i] = staged(place(i));
  }

  /// Frees the registers until `store`. A barrier must come between the two.
  __device__ void set_aside() {
#pragma unroll
    for (int i = 0; i < scan_radix; ++i) staged(place(i)) = of[i];
  }

  template <class Store>
  __device__ void store(int count, const Store& write) {
#pragma unroll
    for (int i = 0; i < scan_radix; ++i) {
      if (striped(i) < count) write(striped(i), staged(striped(i)));
    }
  }

 private:
  __device__ static int striped(int i) {
    return (warp_id() * scan_radix + i) * warp_size + lane_id();
  }

  /// One cell of padding per 128 bytes keeps both ways of access off each other's banks.
  __device__ static Value& staged(int term) {
    constexpr unsigned line = sizeof(Value) > 4 ? 16 : 32;
    return shared_values<
        Value, scan_tile_size + scan_tile_size / line>()[term + static_cast<unsigned>(term) / line];
  }
};

/// The sum of the first `count` values, at most 16, from left to right.
template <class Reducer, class Value>
__device__ Value sum_in_order(const Reducer& reducer, const Value* values, int count) {
  Value sum = reducer.identity();
#pragma unroll
  for (int i = 0; i < scan_radix; ++i) {
    if (i < count) sum = reducer.combine(sum, values[i]);
  }
  return sum;
}

template <class Reducer, class Term, class Write>
struct ScanJob {
  using Value = typename Reducer::Value;

  Reducer reducer;
  Term term;
  Write write;
  Scan kind;
  Index begin;
  Index count;
  Post<Value>* posts;  ///< One per tile, after one for all that came before this launch.
  Value* carry;        ///< The sum of the launches so far.
  bool first_launch;
  Destination total;  ///< Null unless this is the last launch and the total is wanted.
};

template <class Job>
__global__ void __launch_bounds__(scan_threads) scan_kernel(const __grid_constant__ Job job) {
  using Value = typename Job::Value;
  const auto& reducer = job.reducer;
  Value* run_sums = shared_values<Value, scan_threads + scan_radix + 1>();
  Value* group_sums = run_sums + scan_threads;
  Value& tiles_before = group_sums[scan_radix];
  const auto thread = static_cast<int>(threadIdx.x);
  const int group = thread / scan_radix;
  const Index start = Index{blockIdx.x} * scan_tile_size;
  const Index first = job.begin + start;
  const auto count = static_cast<int>(smaller(job.count - start, Index{scan_tile_size}));
  const auto runs = static_cast<int>(pieces(count, scan_radix));
  Post<Value>* post = job.posts + 1 + blockIdx.x;
  if (blockIdx.x == 0 && thread == 0) {
    job.posts->write(Posted::running_sum, job.first_launch ? reducer.identity() : *job.carry);
  }

  Run<Value> run{};
  run.load(count, [&](int place) -> Value { return job.term(Indices<1>(first + place)); });
  Value terms = reducer.identity();
#pragma unroll
  for (int i = 0; i < scan_radix; ++i) {
    const Value before = terms;
    if (run.place(i) < count) terms = reducer.combine(terms, run.of[i]);
    run.of[i] = job.kind == Scan::exclusive ? before : terms;
  }
  run_sums[thread] = terms;
  __syncwarp();
  const Value runs_before =
      sum_in_order(reducer, run_sums + group * scan_radix, thread % scan_radix);
  if (thread == smaller(group * scan_radix + scan_radix, runs) - 1) {
    group_sums[group] = reducer.combine(runs_before, terms);
  }
  __syncthreads();

  // Thread 0 has no groups before it, so it sums them all for the tile instead.
  const auto groups = static_cast<int>(pieces(runs, scan_radix));
  Value groups_before =
      sum_in_order(reducer, group_sums, thread == 0 ? groups : smaller(group, groups));
  const Value tile_sum = groups_before;
  if (thread == 0) {
    post->write(Posted::own_sum, tile_sum);
    groups_before = reducer.identity();
  }
#pragma unroll
  for (Value& value : run.of) {
    value = reducer.combine(groups_before, reducer.combine(runs_before, value));
  }
  run.set_aside();

  const Value found = look_back<scan_threads>(reducer, post, blockIdx.x + 1, run_sums);
  if (thread == 0) {
    const Value through = count == 0 ? found : reducer.combine(found, tile_sum);
    post->write(Posted::running_sum, through);
    tiles_before = found;
    if (blockIdx.x == gridDim.x - 1) {
      *job.carry = through;
      if (job.total.value != nullptr) job.total.deliver(through);
    }
  }
  __syncthreads();
  const Value before = tiles_before;
  run.store(count, [&](int place, const Value& value) {
    job.write(Indices<1>(first + place), reducer.combine(before, value));
  });
}

/// The total goes to the host variable `total` if `to_caller` is set, and else to that address,
/// which may be null.
template <class Reducer, class Term, class Write>
void scan(Queue& queue, const Box<1>& box, Scan kind, const Reducer& reducer, const Term& term,
          const Write& write, void* total, bool to_caller) {
  using Job = ScanJob<Reducer, Term, Write>;
  using Value = typename Reducer::Value;
  constexpr Index most_tiles =
      (ScanScratch::bytes - most_scan_value_bytes) / sizeof(Post<Value>) - 1;

  send_result<Value>(queue, total, to_caller, [&](Destination destination) {
    const ScanScratch scratch = queue.scan_scratch();
    auto* posts = reinterpret_cast<Post<Value>*>(scratch.memory + most_scan_value_bytes);
    Index done = 0;
    do {
      const Index count = smaller(box.count - done, most_tiles * scan_tile_size);
      const Index tiles = larger(pieces(count, scan_tile_size), Index{1});
      queue.zero(posts, static_cast<std::size_t>(tiles + 1) * sizeof(Post<Value>),
                 MemorySpace::device);
      launch(queue, scan_kernel<Job>, linear_shape(tiles, scan_threads),
             Job{reducer, term, write, kind, box.begin[0] + done, count, posts,
                 reinterpret_cast<Value*>(scratch.memory), done == 0,
                 done + count == box.count ? destination : Destination{nullptr}});
      done += count;
    } while (done < box.count);
  });
  if (to_caller) queue.fence();  // The total is known before the last prefix is written.
}

}  // namespace yoke::detail::cuda

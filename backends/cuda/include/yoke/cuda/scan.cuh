#pragma once

// `parallel_scan` in one pass. A block takes a tile, and a thread a run. Small values are computed
// and written with neighbouring threads on neighbouring indices, and reach their runs through
// shared memory. look_back.cuh joins the tiles.

#include "yoke/core/box.hpp"
#include "yoke/core/reducers.hpp"
#include "yoke/core/scan_order.hpp"
#include "yoke/cuda/look_back.cuh"
#include "yoke/cuda/reduce.cuh"

namespace yoke::detail::cuda {

inline constexpr int scan_threads = scan_tile_size / scan_radix;

/// A thread's run, and its way in and out. `count` is the number of terms in the tile.
template <class Value, bool Staged = (sizeof(Value) <= 8)>
class Run {
 public:
  template <class Load>
  __device__ void load(int count, const Load& term) {
#pragma unroll
    for (int i = 0; i < scan_radix; ++i) {
      if (place(i) < count) of_[i] = term(place(i));
    }
  }

  template <class Step>
  __device__ void for_each(int count, const Step& step) {
#pragma unroll
    for (int i = 0; i < scan_radix; ++i) {
      if (place(i) < count) step(of_[i]);
    }
  }

  template <class Store>
  __device__ void store(int count, const Store& write) {
#pragma unroll
    for (int i = 0; i < scan_radix; ++i) {
      if (place(i) < count) write(place(i), of_[i]);
    }
  }

 private:
  __device__ static int place(int i) { return static_cast<int>(threadIdx.x) * scan_radix + i; }

  Value of_[scan_radix];
};

template <class Value>
class Run<Value, true> {
 public:
  template <class Load>
  __device__ void load(int count, const Load& term) {
    if (count == scan_tile_size) {
      Value terms[scan_radix];  // All the loads start before the first store.
#pragma unroll
      for (int i = 0; i < scan_radix; ++i) terms[i] = term(striped(i));
#pragma unroll
      for (int i = 0; i < scan_radix; ++i) striped_cell(i) = terms[i];
    } else {
#pragma unroll 1
      for (int i = 0; i < scan_radix && striped(i) < count; ++i) striped_cell(i) = term(striped(i));
    }
    __syncwarp();
  }

  template <class Step>
  __device__ void for_each(int count, const Step& step) {
    const unsigned first = threadIdx.x * scan_radix;
    Value* mine = cells()[first / line].of + first % line;
    if (count == scan_tile_size) {
#pragma unroll
      for (int i = 0; i < scan_radix; ++i) step(mine[i]);
    } else {
#pragma unroll 1
      for (int i = 0; i < smaller(count - static_cast<int>(first), int{scan_radix}); ++i)
        step(mine[i]);
    }
  }

  /// A barrier must come first.
  template <class Store>
  __device__ void store(int count, const Store& write) {
    if (count == scan_tile_size) {
#pragma unroll
      for (int i = 0; i < scan_radix; ++i) write(striped(i), striped_cell(i));
    } else {
#pragma unroll 1
      for (int i = 0; i < scan_radix && striped(i) < count; ++i) write(striped(i), striped_cell(i));
    }
  }

 private:
  static constexpr unsigned line = sizeof(Value) > 4 ? 16 : 32;

  /// 16 bytes of padding per 128 keep both ways of access off each other's banks.
  struct alignas(16) Line {
    Value of[line + line / 8];
  };

  __device__ static Line* cells() { return shared_values<Line, scan_tile_size / line>(); }

  __device__ static int striped(int i) {
    return (warp_id() * scan_radix + i) * warp_size + lane_id();
  }

  __device__ static Value& striped_cell(int i) {
    const auto first = static_cast<unsigned>(striped(0));
    return (cells() + first / line + i * (warp_size / line))->of[first % line];
  }
};

template <class Reducer, class Term, class Write>
struct ScanJob {
  using Value = typename Reducer::Value;

  Reducer reducer;
  Term term;
  Write write;
  Scan kind;
  Index begin;
  Index count;
  unsigned* tiles_drawn;
  Descriptor<Value>* tile_descriptors;
  Descriptor<Value>* section_descriptors;  ///< After one for all that came before this launch.
  Value* carry;                            ///< The sum of the launches so far.
  bool first_launch;
  Destination total;  ///< Nowhere unless this is the last launch and the total is wanted.
};

/// Joins this block's tile, whose sum thread 0 gives, to those before it. Every thread calls it.
/// `windows` has room for 64 values.
template <class Job, class Value>
__device__ ScanCarry<Value> join_tiles(const Job& job, unsigned tile, const Value& tile_sum,
                                       Value* windows) {
  const auto& reducer = job.reducer;
  ScanCarry<Value>& found = *shared_values<ScanCarry<Value>, 1>();
  const unsigned section = tile / scan_section_tiles;
  const auto place = static_cast<int>(tile % scan_section_tiles);
  const bool ends_section = place == scan_section_tiles - 1;
  Descriptor<Value>* section_descriptor = job.section_descriptors + 1 + section;

  if (warp_id() == 0) {
    const Value tiles =
        cuda::sum_tiles(reducer, job.tile_descriptors + tile - place, place, windows);
    if (lane_id() == 0) {
      if (ends_section)
        section_descriptor->write(Status::aggregate, reducer.combine(tiles, tile_sum));
      found.tiles = tiles;
    }
  } else if (warp_id() == 1) {
    const Value sections =
        cuda::sum_sections(reducer, section_descriptor, section + 1, windows + warp_size);
    if (lane_id() == 0) found.sections = sections;
  }
  __syncthreads();

  if (threadIdx.x == 0) {
    const Value through = job.count == 0 ? reducer.identity() : found.prefix(reducer, tile_sum);
    if (ends_section) section_descriptor->write(Status::inclusive_prefix, through);
    if (tile == gridDim.x - 1) {
      *job.carry = through;
      job.total.deliver(detail::finish_value(reducer, through));
    }
  }
  return found;
}

/// A block waits for most of its life, so as many must be resident as shared memory allows.
template <class Value>
inline constexpr int resident_scan_blocks =
    smaller(sizeof(Value) <= 4 ? 8 : (sizeof(Value) <= 8 ? 5 : 1), resident_threads / scan_threads);

template <class Job>
__global__ void __launch_bounds__(scan_threads,
                                  least_resident(resident_scan_blocks<typename Job::Value>))
    scan_kernel(const __grid_constant__ Job job) {
  using Value = typename Job::Value;
  const auto& reducer = job.reducer;
  Value* run_sums = shared_values<Value, scan_threads + scan_radix>();
  Value* group_sums = run_sums + scan_threads;
  const auto thread = static_cast<int>(threadIdx.x);
  const int group = thread / scan_radix;
  __shared__ unsigned drawn;
  if (thread == 0) drawn = atomicAdd(job.tiles_drawn, 1);
  __syncthreads();
  const unsigned tile = drawn;
  const Index start = Index{tile} * scan_tile_size;
  const Index first = job.begin + start;
  const auto count = static_cast<int>(smaller(job.count - start, Index{scan_tile_size}));
  const auto runs = static_cast<int>(ceil_div(count, scan_radix));
  if (tile == 0 && thread == 0) {
    job.section_descriptors->write(Status::inclusive_prefix,
                                   job.first_launch ? reducer.identity() : *job.carry);
  }

  Run<Value> run{};
  run.load(count, [&](int place) -> Value {
    return detail::scanned_value(reducer, job.term(Indices<1>(first + place)));
  });
  Value terms = reducer.identity();
  run.for_each(count, [&](const Value& term) { terms = reducer.combine(terms, term); });
  run_sums[thread] = terms;
  __syncwarp();
  const Value runs_before =
      cuda::sum_in_order<scan_radix>(reducer, run_sums + group * scan_radix, thread % scan_radix);
  if (thread == smaller(group * scan_radix + scan_radix, runs) - 1) {
    group_sums[group] = reducer.combine(runs_before, terms);
  }
  __syncthreads();

  // Thread 0 has no groups before it, so it sums them all for the tile instead.
  const auto groups = static_cast<int>(ceil_div(runs, scan_radix));
  Value groups_before = cuda::sum_in_order<scan_radix>(
      reducer, group_sums, thread == 0 ? groups : smaller(group, groups));
  const Value tile_sum = groups_before;
  if (thread == 0) {
    job.tile_descriptors[tile].write(Status::aggregate, tile_sum);
    groups_before = reducer.identity();
  }
  // The run is summed again, which costs less than the registers to keep its prefixes.
  terms = reducer.identity();
  run.for_each(count, [&](Value& value) {
    const Value before = terms;
    terms = reducer.combine(terms, value);
    value = reducer.combine(
        groups_before, reducer.combine(runs_before, job.kind == Scan::exclusive ? before : terms));
  });

  const ScanCarry<Value> before = cuda::join_tiles(job, tile, tile_sum, run_sums);
  run.store(count, [&](int place, const Value& value) {
    job.write(Indices<1>(first + place),
              detail::finish_value(reducer, before.prefix(reducer, value)));
  });
}

/// The total goes to the host variable `total` if `to_caller` is set, and else to that address,
/// which may be null.
template <class Reducer, class Term, class Write>
void scan(Queue& queue, const Box<1>& box, Scan kind, const Reducer& reducer, const Term& term,
          const Write& write, void* total, bool to_caller) {
  using Job = ScanJob<Reducer, Term, Write>;
  using Value = typename Reducer::Value;
  constexpr std::size_t counter_bytes =
      128;  // A cache line, apart from the descriptors that are polled.
  constexpr Index most_descriptors =
      (ScanScratch::bytes - most_scan_value_bytes - counter_bytes) / sizeof(Descriptor<Value>);
  constexpr Index most_sections = (most_descriptors - 1) / (scan_section_tiles + 1);

  cuda::send_result<ReducerResult<Reducer>>(queue, total, to_caller, [&](Destination destination) {
    const ScanScratch scratch = queue.scan_scratch();
    std::byte* zeroed = scratch.memory + most_scan_value_bytes;
    auto* descriptors = reinterpret_cast<Descriptor<Value>*>(zeroed + counter_bytes);
    Index done = 0;
    do {
      const Index count = smaller(box.count - done, most_sections * scan_section_size);
      const Index tiles = larger(ceil_div(count, scan_tile_size), Index{1});
      const Index descriptor_count = tiles + 1 + ceil_div(tiles, scan_section_tiles);
      queue.zero(
          zeroed,
          counter_bytes + static_cast<std::size_t>(descriptor_count) * sizeof(Descriptor<Value>),
          MemorySpace::device);
      cuda::launch(queue, scan_kernel<Job>, linear_shape(tiles, scan_threads),
                   Job{reducer, term, write, kind, box.begin[0] + done, count,
                       reinterpret_cast<unsigned*>(zeroed), descriptors, descriptors + tiles,
                       reinterpret_cast<Value*>(scratch.memory), done == 0,
                       done + count == box.count ? destination : Destination{}});
      done += count;
    } while (done < box.count);
  });
  if (to_caller) queue.fence();  // The total is known before the last prefix is written.
}

}  // namespace yoke::detail::cuda

#pragma once

// `segmented_reduce` in one launch. A warp takes a tile of the merge path, searches for its first
// segment, and goes through the segments 32 at a time.
//
// - A segment of up to 128 terms gets a subwarp: as few threads as hold its lanes in registers.
//   Subwarps are packed into the warp, so up to 32 segments load at once.
// - A longer one gets the whole warp, a leaf at a time, for the chunk that starts in this tile.
// - The chunks of one segment meet in the workspace, as the blocks of reduce.cuh do.
//
// Nothing waits, and every offset is clamped, so wrong offsets only give wrong results.

#include <cstddef>

#include "yoke/core/allocation.hpp"
#include "yoke/core/reducers.hpp"
#include "yoke/core/segments.hpp"
#include "yoke/cuda/reduce.cuh"

namespace yoke::detail::cuda {

/// A block's warps never meet, and it keeps its place until the slowest ends, so it is small.
inline constexpr int segment_warps = 4;
inline constexpr int segment_threads = segment_warps * warp_size;

/// For small values. A thread then has 64 registers, which leaves some to the user's kernel.
inline constexpr int resident_segment_blocks = 8;

/// The threads that share a leaf. Member m holds its lanes m, m + width, and so on.
struct Subwarp {
  int member;
  int width;  ///< A power of two.
};

template <int Rank, class Reducer, class Body>
struct SegmentJob {
  using Value = typename Reducer::Value;
  using Term = ReducerTerm<Reducer>;

  static constexpr bool small = sizeof(Value) <= 8 && sizeof(Term) <= 8;

  /// The lanes that a thread holds of a short segment, and of a leaf.
  static constexpr int short_lanes = small ? 8 : tree_lanes / warp_size;
  static constexpr int leaf_lanes = tree_lanes / warp_size;

  /// The rows of a leaf whose loads start together: 2 KiB of small terms for each warp.
  static constexpr int rows_in_flight = small ? (sizeof(Term) <= 4 ? 4 : 2) : 1;

  Reducer reducer;
  Body body;
  Segments segments;
  SegmentResults<ReducerResult<Reducer>> results;
  int tile_bits;
  unsigned tiles;
  Value* chunk_values;  ///< Null if no segment can have two chunks.
  unsigned* tickets;    ///< One for each tile, and all 0.

  __device__ Index tile_size() const { return Index{1} << tile_bits; }

  __device__ void store(Index segment, const Value& total) const {
    results(segment) = detail::finish_value(reducer, total);
  }

  /// The terms of which a thread starts all the loads before it uses the first. Larger ones would
  /// only be parked in local memory.
  static constexpr bool loads_ahead = sizeof(Term) <= 16;

  /// A thread takes `Rows` terms into each of its lanes, as far as they are below `count`. The
  /// whole warp calls it.
  template <int Rows, int Lanes>
  __device__ void take_rows(Value (&lanes)[Lanes], Subwarp subwarp, Index segment, Index first,
                            int& count) const {
    const auto wanted = [&](int i) { return i * subwarp.width < count - subwarp.member; };
    const auto term = [&](int i) {
      const int step = i * subwarp.width;
      return body(term_point<Rank>(segment, first + subwarp.member + step));
    };
    if constexpr (loads_ahead) {
      Term terms[Rows * Lanes];
#pragma unroll
      for (int i = 0; i < Rows * Lanes; ++i) terms[i] = wanted(i) ? term(i) : Term();
      // A thread has seven predicates. To reuse those of eight loads, the compiler would wait for
      // some before it starts the rest, so this hides that the count stays the same.
      if constexpr (Lanes > leaf_lanes) count = __shfl_sync(whole_warp, count, lane_id());
#pragma unroll
      for (int i = 0; i < Rows * Lanes; ++i) {
        if (wanted(i)) detail::take_term(reducer, lanes[i % Lanes], terms[i]);
      }
    } else {
#pragma unroll
      for (int i = 0; i < Rows * Lanes; ++i) {
        if (wanted(i)) detail::take_term(reducer, lanes[i % Lanes], term(i));
      }
    }
  }

  /// Folds by halves the lanes of `count` terms. Member 0 gets the result. The whole warp calls it,
  /// with the `widest` of its subwarps or more.
  template <int Lanes>
  __device__ Value fold(Value (&lanes)[Lanes], Subwarp subwarp, int count, int widest) const {
#pragma unroll
    for (int half = Lanes / 2; half > 0; half /= 2) {
#pragma unroll
      for (int i = 0; i < half; ++i) {
        if ((i + half) * subwarp.width < count - subwarp.member) {
          lanes[i] = reducer.combine(lanes[i], lanes[i + half]);
        }
      }
    }
    const int used = smaller(count, subwarp.width);
#pragma unroll(small ? 5 : 1)
    for (int gap = warp_size / 2; gap > 0; gap /= 2) {
      if (gap >= widest) continue;
      const Value upper = cuda::shuffle(lanes[0], lane_id() + gap);
      if (subwarp.member + gap < used) lanes[0] = reducer.combine(lanes[0], upper);
    }
    return lanes[0];
  }

  /// Thread t brings the segment `batch + t`: its `first` index, and its `count` of terms if it is
  /// short and this tile's, or else −1.
  __device__ void reduce_short(Index batch, Index first, int count) const {
    const int lane = lane_id();
    const int width = count < 0 ? 0 : 1 << (32 - __clz(larger(count - 1, 0) / short_lanes));
    const unsigned wide = __ballot_sync(whole_warp, width > 1);

    // The subwarps stand in a row, and a round takes as many whole ones as fit the warp.
    int end = width;
    int threads = __any_sync(whole_warp, width > 0);
    if (wide != 0) {
#pragma unroll
      for (int gap = 1; gap < warp_size; gap *= 2) {
        const int before = __shfl_up_sync(whole_warp, end, gap);
        if (lane >= gap) end += before;
      }
      threads = __shfl_sync(whole_warp, end, warp_size - 1);
    }
#pragma unroll 1
    for (int done = 0; done < threads;) {
      int owner = lane;
      Subwarp subwarp{0, 1};
      Index owner_first = first;
      int owner_count = count;
      if (wide != 0) {
        const int place = done + lane;
        owner = 0;
#pragma unroll
        for (int step = warp_size / 2; step > 0; step /= 2) {
          if (__shfl_sync(whole_warp, end, owner + step - 1) <= place) owner += step;
        }
        const int packed = __shfl_sync(whole_warp, end << 16 | width << 8 | (count & 255), owner);
        const int owner_end = packed >> 16;
        const bool fits = place < threads && owner_end <= done + warp_size;
        subwarp.width = packed >> 8 & 255;
        subwarp.member = place - (owner_end - subwarp.width);
        owner_first = __shfl_sync(whole_warp, first, owner);
        owner_count = fits ? packed & 255 : -1;
        done += __popc(__ballot_sync(whole_warp, fits));
      } else {
        done = threads;
      }
      Value lanes[short_lanes];
      for (Value& value : lanes) value = reducer.identity();
      take_rows<1>(lanes, subwarp, batch + owner, owner_first, owner_count);
      const Value total =
          fold(lanes, subwarp, owner_count, wide != 0 ? tree_lanes / short_lanes : 1);
      if (owner_count >= 0 && subwarp.member == 0) store(batch + owner, total);
    }
  }

  /// Thread 0 gets the result.
  __device__ Value reduce_chunk(Index segment, Index first, Index count) const {
    const auto leaves = static_cast<unsigned>((count + leaf_size - 1) / leaf_size);
    return cuda::combine_leaves(reducer, leaves, [&](unsigned leaf) {
      const Index start = Index{leaf} * leaf_size;
      const auto terms = static_cast<int>(smaller(count - start, Index{leaf_size}));
      const Subwarp warp{lane_id(), warp_size};
      Value lanes[leaf_lanes];
      for (Value& value : lanes) value = reducer.identity();
#pragma unroll 1
      for (int done = 0; done < terms; done += rows_in_flight * tree_lanes) {
        int left = terms - done;
        take_rows<rows_in_flight>(lanes, warp, segment, first + start + done, left);
      }
      return fold(lanes, warp, terms, warp_size);
    });
  }

  /// Takes a chunk's value, which thread 0 holds, up its segment's tree. Returns true in the one
  /// warp that ends with the total. A group of chunks draws its tickets at the tile of its second
  /// member, which no other group of any level has in that place.
  __device__ bool combine_chunks(Value& value, unsigned tile, unsigned chunk,
                                 unsigned chunks) const {
    for (unsigned stride = 1; stride < chunks; stride *= group_size) {
      const unsigned first = chunk & ~(stride * group_size - 1);
      const auto members =
          static_cast<int>(smaller((chunks - first - 1) / stride + 1, unsigned{group_size}));
      if (members > 1) {
        unsigned ticket = 0;
        if (lane_id() == 0) {
          chunk_values[chunk_slot(tile, chunk)] = value;
          __threadfence();
          ticket = atomicAdd(&tickets[tile + first + stride], 1);
        }
        if (__shfl_sync(whole_warp, ticket, 0) != static_cast<unsigned>(members - 1)) return false;
        __syncwarp();
        __threadfence();
        value = cuda::combine_run<values_per_thread>(
            reducer, lane_id() * values_per_thread, members,
            [&](int i) { return chunk_values[chunk_slot(tile, first + i * stride)]; });
        value = cuda::combine_threads(reducer, value,
                                      (members + values_per_thread - 1) / values_per_thread);
      }
      chunk = first;
    }
    return true;
  }

  /// Reduces the chunk of a segment that starts in `tile`.
  __device__ void reduce_long(unsigned tile, Index segment, Index begin, Index length) const {
    const auto first_tile = static_cast<unsigned>((begin + segment * segment_weight) >> tile_bits);
    const unsigned chunk = tile - first_tile;
    const auto chunks = static_cast<unsigned>((length - 1) >> tile_bits) + 1;
    const Index skipped = Index{chunk} << tile_bits;
    Value value = reduce_chunk(segment, begin + skipped, smaller(length - skipped, tile_size()));
    if (combine_chunks(value, first_tile, chunk, chunks) && lane_id() == 0) store(segment, value);
  }
};

/// The first segment that starts at or after a position of the merge path. The warp probes 32
/// segments at a time.
__device__ inline Index find_segment(const Segments& segments, Index position) {
  Index low = 0;
  for (Index high = segments.count; low < high;) {
    const Index step = (high - low + warp_size - 1) >> 5;
    const Index probe = low + (lane_id() + 1) * step - 1;
    const bool before = probe < high && segments.position(probe) < position;
    low += __popc(__ballot_sync(whole_warp, before)) * step;
    high = smaller(high, low + step - 1);
  }
  return low;
}

template <class Job>
__global__ void __launch_bounds__(segment_threads,
                                  least_resident(Job::small ? resident_segment_blocks : 1))
    segment_kernel(const __grid_constant__ Job job) {
  const Segments& segments = job.segments;
  // The shuffle shows the compiler that a warp's threads agree, which saves registers and branches.
  const unsigned tile = blockIdx.x * segment_warps + __shfl_sync(whole_warp, warp_id(), 0);
  if (tile >= job.tiles) return;
  const auto offset = [&](Index segment) {
    return segments.unsigned_offset(smaller(segment, segments.count));
  };

  // The segment before the tile's first may have a chunk here.
  const Index first = find_segment(segments, Index{tile} << job.tile_bits) - 1;
  const Index stop = smaller(first + job.tile_size() / segment_weight + 1, segments.count);
  Index batch = larger(first, Index{0});
  Index batch_begin = segments.clamped(offset(batch));
  Index next_end = offset(batch + lane_id() + 1);
  for (; batch < stop; batch += warp_size) {
    const Index segment = batch + lane_id();
    const Index end = segments.clamped(next_end);
    next_end = offset(segment + warp_size + 1);  // It arrives while this batch is reduced.
    const Index left_end = __shfl_up_sync(whole_warp, end, 1);
    const Index begin = lane_id() == 0 ? batch_begin : left_end;
    const Index length = larger(end - begin, Index{0});
    batch_begin = __shfl_sync(whole_warp, end, warp_size - 1);

    const Index chunk = tile - ((begin + segment * segment_weight) >> job.tile_bits);
    const bool beyond = segment >= segments.count || chunk < 0;
    const bool here = !beyond && (chunk == 0 || chunk << job.tile_bits < length);
    job.reduce_short(batch, begin, here && length <= tree_lanes ? static_cast<int>(length) : -1);
    for (unsigned rest = __ballot_sync(whole_warp, here && length > tree_lanes); rest != 0;
         rest &= rest - 1) {
      const int owner = __ffs(static_cast<int>(rest)) - 1;
      job.reduce_long(tile, batch + owner, __shfl_sync(whole_warp, begin, owner),
                      __shfl_sync(whole_warp, length, owner));
    }
    if (__any_sync(whole_warp, beyond)) return;
  }
}

/// A tile is one leaf, or more while the tiles still fill the GPU, or as many as keep the workspace
/// small.
template <class Value>
Index segment_tile_size(const Queue& queue, Index path_length) {
  constexpr Index tiles_per_multiprocessor = Index{resident_segment_blocks} * segment_warps;
  constexpr Index wanted_size = Index{4} * leaf_size;  // Spreads the cost of the search.
  constexpr Index most_workspace_bytes = Index{64} << 20;
  constexpr Index most_tiles =
      smaller(Index{1} << 20, most_workspace_bytes / Index{2 * sizeof(Value)});
  const Index filling =
      smaller(path_length / (tiles_per_multiprocessor * queue.multiprocessors()), wanted_size);
  return power_of_two_above(
      larger(larger(filling, Index{leaf_size}), ceil_div(path_length, most_tiles)));
}

template <int Rank, class Reducer, class Body>
void segmented_reduce(Queue& queue, const Segments& segments, const Reducer& reducer,
                      const Body& body, const SegmentResults<ReducerResult<Reducer>>& results) {
  using Job = SegmentJob<Rank, Reducer, Body>;
  using Value = typename Reducer::Value;
  const Index tile_size = segment_tile_size<Value>(queue, segments.path_length());
  const Index tiles = ceil_div(segments.path_length(), tile_size);
  Job job{
      reducer, body,   segments, results, __builtin_ctzll(tile_size), static_cast<unsigned>(tiles),
      nullptr, nullptr};
  const auto launch = [&] {
    cuda::launch(queue, segment_kernel<Job>,
                 linear_shape(ceil_div(tiles, segment_warps), segment_threads), job);
  };
  if (segments.terms <= tile_size) return launch();

  const std::size_t ticket_bytes = round_up(tiles * sizeof(unsigned), alignof(Value));
  const std::size_t bytes = ticket_bytes + 2 * tiles * sizeof(Value);
  const auto launch_in = [&](std::byte* workspace) {
    job.tickets = reinterpret_cast<unsigned*>(workspace);
    job.chunk_values = reinterpret_cast<Value*>(workspace + ticket_bytes);
    queue.zero(workspace, ticket_bytes, MemorySpace::device);
    launch();
  };
  // What the queue took from the pool for its scans saves an event for each call.
  if (bytes <= ScanScratch::bytes) return launch_in(queue.scan_scratch().memory);
  launch_in(Allocation(queue, bytes, MemorySpace::device, Activity::current()).as<std::byte>());
}

}  // namespace yoke::detail::cuda

#pragma once

// `segmented_reduce` on threads. Each takes an even share of the merge path's tiles. The chunks of
// long segments are combined by the caller, after the team has ended.

#include "yoke/backends/scratch.hpp"
#include "yoke/core/segments.hpp"
#include "yoke/cpu/fold.hpp"
#include "yoke/cpu/loops.hpp"
#include "yoke/cpu/team.hpp"

namespace yoke::detail::cpu {

/// 2^j leaves. One thread gets one tile.
Index segment_tile_size(int threads, Index path_length);

/// The first segment that starts at or after a position of the merge path. It never falls as the
/// position grows, even if the offsets are wrong, so the shares hold each segment once.
Index find_segment(const Segments& segments, Index position);

/// Up to this many terms never reach memory, which is quicker than a SIMD loop can start. Each
/// takes a copy of the kernel's code.
inline constexpr int most_scalar_terms = 8;

/// Reduces `term(0)` to `term(count - 1)`.
template <class Reducer, class Term>
typename Reducer::Value reduce_chunk(const Reducer& reducer, Local<LeafReducer<Reducer>>& tree,
                                     Index count, const Term& term) {
  using Value = typename Reducer::Value;
  Value* const lanes = tree->lanes;
  tree->leaves.clear();
  for (Index first = 0; first < count; first += leaf_size) {
    const Index end = smaller(first + leaf_size, count);
    const Index used = smaller(end - first, Index{tree_lanes});
    cpu::simd_loop<true>(used, [&](Index t) { lanes[t] = reducer.value_of(term(first + t)); });
    for (Index row = first + tree_lanes; row < end; row += tree_lanes) {
      cpu::simd_loop<true>(smaller(end - row, Index{tree_lanes}),
                           [&](Index t) { reducer.take(lanes[t], term(row + t)); });
    }
    const Value leaf = cpu::fold_used_lanes(reducer, lanes, static_cast<int>(used));
    if (count <= leaf_size) return leaf;
    tree->leaves.push(leaf);
  }
  return tree->leaves.total();
}

/// The threads' common state.
template <int Rank, class Reducer, class Body>
struct SegmentJob {
  using Value = typename Reducer::Value;

  const char* label;
  const Segments& shared_segments;
  const Reducer& reducer;
  const Body& shared_body;
  const SegmentResults<typename Reducer::Result>& shared_results;
  Index tile_size;
  Value* chunk_values;
  Index* long_segments;  ///< For each tile, the segment of several chunks that starts in it, or −1.

  /// Reduces the chunks that start in these tiles.
  void work(Share tiles) const {
    const Private<Body> body = shared_body;
    const Segments segments = shared_segments;
    const auto results = shared_results;
    Local<LeafReducer<Reducer>> tree(reducer);
    const Index first = find_segment(segments, tiles.begin * tile_size);
    const Index last = find_segment(segments, tiles.end * tile_size);

    // The segment before the first may have chunks here.
    for (Index segment = larger(first - 1, Index{0}); segment < last; ++segment) {
      if constexpr (fits_registers<Value>) {
        if (segment >= first)
          segment = reduce_short(segments, body, results, tree->lanes, segment, last);
        if (segment == last) return;
      }
      const Index begin = segments.offset(segment);
      const Index end = segments.offset(segment + 1);
      if (!segments.valid(begin, end)) refuse_offsets(label, segments);
      const bool is_long = end - begin > tile_size;
      Index tile = 0;
      Share chunks{0, segment >= first ? 1 : 0};
      if (is_long) [[unlikely]] {
        tile = (begin + segment * segment_weight) / tile_size;
        chunks = {larger(tiles.begin - tile, Index{0}),
                  smaller(tiles.end - tile, ceil_div(end - begin, tile_size))};
        if (chunks.begin == 0 && chunks.end > 0) long_segments[tile] = segment;
      }
      for (Index chunk = chunks.begin; chunk < chunks.end; ++chunk) {
        const Index start = begin + chunk * tile_size;
        const Value value =
            cpu::reduce_chunk(reducer, tree, smaller(end - start, tile_size),
                              [&](Index t) { return body(term_point<Rank>(segment, start + t)); });
        if (is_long) {
          chunk_values[chunk_slot(tile, chunk)] = value;
        } else {
          results(segment) = reducer.finish(value);
        }
      }
    }
  }

  /// Reduces segments as long as they are right and have a term per lane at most, in a loop with
  /// little else to keep in registers. Returns the first that it left.
  Index reduce_short(const Segments& segments, const Body& body,
                     const SegmentResults<typename Reducer::Result>& results, Value* lanes,
                     Index segment, Index last) const {
    Index begin = segments.offset(segment);
    if (!segments.valid(begin, begin)) return segment;
    for (; segment < last; ++segment) {
      const Index end = segments.offset(segment + 1);
      if (end < begin || end > smaller(begin + tree_lanes, segments.terms)) break;
      const auto lane = [&](Index t) {
        return reducer.value_of(body(term_point<Rank>(segment, begin + t)));
      };
      const auto count = static_cast<int>(end - begin);
      Value total = reducer.identity();
      if (count > most_scalar_terms) {
        cpu::simd_loop(end - begin, [&](Index t) { lanes[t] = lane(t); });
        total = cpu::fold_used_lanes(reducer, lanes, count);
      } else if (count > 0) {
        total = cpu::fold_few<most_scalar_terms>(reducer, count, lane);
      }
      results(segment) = reducer.finish(total);
      begin = end;
    }
    return segment;
  }

  /// Combines the chunks of the long segment that starts in a tile.
  void combine_chunks(Index tile) const {
    const Index segment = long_segments[tile];
    const Index length = shared_segments.offset(segment + 1) - shared_segments.offset(segment);
    Local<PairwiseCombiner<Reducer>> chunks(reducer);
    for (Index chunk = 0; chunk * tile_size < length; ++chunk) {
      chunks->push(chunk_values[chunk_slot(tile, chunk)]);
    }
    shared_results(segment) = reducer.finish(chunks->total());
  }
};

/// Throws for wrong offsets. Some results may have been written by then.
template <int Rank, class Reducer, class Body>
void segmented_reduce(const Backend& backend, const char* label, const Segments& segments,
                      const Reducer& reducer, const Body& body,
                      const SegmentResults<typename Reducer::Result>& results) {
  const Index tile_size = segment_tile_size(backend.threads(), segments.path_length());
  const Index tiles = ceil_div(segments.path_length(), tile_size);
  const Scratch<typename Reducer::Value> chunk_values(2 * tiles);
  const Scratch<Index> long_segments(tiles);
  for (Index tile = 0; tile < tiles; ++tile) long_segments.data()[tile] = -1;
  const SegmentJob<Rank, Reducer, Body> job{label,
                                            segments,
                                            reducer,
                                            body,
                                            results,
                                            tile_size,
                                            chunk_values.data(),
                                            long_segments.data()};
  cpu::run_team(tiles == 1 ? 1 : backend.threads(), [&](Member member) {
    cpu::run_clone(backend, [&] { job.work(member.share(tiles)); });
  });
  for (Index tile = 0; tile < tiles; ++tile) {
    if (job.long_segments[tile] >= 0) job.combine_chunks(tile);
  }
}

}  // namespace yoke::detail::cpu

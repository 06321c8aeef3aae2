#pragma once

// `parallel_for`, `parallel_reduce` and `parallel_blocks` on threads. A kernel's cost is unknown,
// so even a short range goes to all of them.

#include "yoke/backends/scratch.hpp"
#include "yoke/cpu/loops.hpp"
#include "yoke/cpu/reduce.hpp"

namespace yoke::detail::cpu {

/// Calls `piece(begin, end)` until it has covered a thread's share. From rank 3 up, a band of rows
/// goes through all the share's planes before the next band starts. A stencil then finds the
/// neighbouring planes still in the level-2 cache.
template <int Rank, class Piece>
void in_bands(const Box<Rank>& box, Share share, const Piece& piece) {
  constexpr Index band_points = 16 << 10;  // Three bands of doubles and an output make 512 KiB.
  if constexpr (Rank < 3) {
    piece(share.begin, share.end);
  } else {
    const Index row = box.extents[Rank - 1];
    const Index rows = box.extents[Rank - 2];
    const Index band_rows = larger(band_points / row, Index{1});
    const Index plane = rows > band_rows ? rows * row : box.count;
    const Index band = rows > band_rows ? band_rows * row : plane;
    for (Index offset = 0; offset < plane; offset += band) {
      for (Index start = share.begin / plane * plane; start < share.end; start += plane) {
        piece(larger(start + offset, share.begin),
              smaller(start + smaller(offset + band, plane), share.end));
      }
    }
  }
}

/// All that the workers of `for_each` read. It is in one place, and they call it directly, because
/// each pointer that they follow costs a miss in another core's cache.
template <int Rank, class Body>
struct alignas(larger(alignof(Body), std::size_t{64})) ForEachJob {
  const Backend& backend;
  Index grain;
  Box<Rank> box;
  Private<Body> shared_body;

  void operator()(Member member) const {
    cpu::run_clone(backend, [&] {
      const Private<Body> body = shared_body;
      cpu::in_bands(box, member.share(box.count, grain), [&](Index begin, Index end) {
        if (begin >= end) return;
        for (Cursor<Rank> cursor(box, begin); begin < end;) {
          begin += cursor.take(end - begin, [&](const Indices<Rank>& at, Index) { body(at); });
        }
      });
    });
  }
};

/// Each thread takes one even share, as the built-in operations and an Array's first touch do.
template <int Rank, class Body>
void for_each(const Backend& backend, const Box<Rank>& box, const Body& body) {
  constexpr Index aligned_points = 16;  // A vector of floats.
  const int threads = box.count == 1 ? 1 : backend.threads();
  const Index grain = box.count >= aligned_points * aligned_points * threads ? aligned_points : 1;
  cpu::run_team(threads, ForEachJob<Rank, Body>{backend, grain, box, body});
}

/// Reduces the terms [begin, end), which are a subtree.
template <int Rank, class Reducer, class Body>
typename Reducer::Value reduce_subtree(const Box<Rank>& box, const Reducer& reducer,
                                       const Body& shared_body, Index begin, Index end) {
  using Value = typename Reducer::Value;
  const Private<Body> body = shared_body;
  Local<LeafReducer<Reducer>> tree(reducer);
  Cursor<Rank> cursor(box, begin);
  auto& lanes = tree->lanes;
  for (Index left = end - begin; left > 0; left -= leaf_size) {
    for (Value& lane : lanes) lane = reducer.identity();
    const Index terms = smaller(left, Index{leaf_size});
    for (Index done = 0; done < terms;) {
      Value* next = lanes + done % tree_lanes;
      done += cursor.take(
          smaller(terms - done, tree_lanes - done % tree_lanes),
          [&](const Indices<Rank>& at, Index t) { next[t] = reducer.combine(next[t], body(at)); });
    }
    tree->leaves.push(detail::fold_by_halves(reducer, lanes, tree_lanes));
  }
  return tree->leaves.total();
}

template <int Rank, class Reducer, class Body>
typename Reducer::Value reduce(const Backend& backend, const Box<Rank>& box, const Reducer& reducer,
                               const Body& body) {
  return cpu::reduce_in_subtrees(
      reducer, backend.threads(), box.count, [&](Index begin, Index end) {
        return cpu::run_clone(backend,
                              [&] { return cpu::reduce_subtree(box, reducer, body, begin, end); });
      });
}

/// One thread owns a block. Calls `body(block's index, scratch)`.
template <int Rank, class Body>
void for_each_block(const Backend& backend, const BlockBox<Rank>& grid, const Body& shared_body) {
  cpu::run_team(grid.blocks.count == 1 ? 1 : backend.threads(), [&](Member member) {
    const Scratch<std::byte> scratch(grid.scratch_bytes);
    cpu::run_clone(backend, [&] {
      const Private<Body> body = shared_body;
      const Share mine = member.share(grid.blocks.count);
      for (Index number = mine.begin; number < mine.end; ++number) {
        body(grid.blocks.point(number), scratch.data());
      }
    });
  });
}

}  // namespace yoke::detail::cpu

#pragma once

// The patterns on threads. A kernel's cost is unknown, so even a short range goes to all of them.

#include "yoke/backends/scratch.hpp"
#include "yoke/core/activity.hpp"
#include "yoke/core/grid.hpp"
#include "yoke/core/host_body.hpp"
#include "yoke/cpu/exact_sum.hpp"
#include "yoke/cpu/loops.hpp"
#include "yoke/cpu/reduce.hpp"
#include "yoke/cpu/scan.hpp"
#include "yoke/cpu/segments.hpp"

namespace yoke::detail::cpu {

/// Calls `visit(begin, end)` until it has covered a thread's share. From rank 3 up, a band of rows
/// goes through all the share's planes before the next band starts. A stencil then finds the
/// neighbouring planes still in the level-2 cache.
template <int Rank, class Visit>
void in_bands(const Box<Rank>& box, Share share, const Visit& visit) {
  constexpr Index band_points = 16 << 10;  // Three bands of doubles and an output make 512 KiB.
  if constexpr (Rank < 3) {
    visit(share.begin, share.end);
  } else {
    const Index row = box.extents[Rank - 1];
    const Index rows = box.extents[Rank - 2];
    const Index band_rows = larger(band_points / row, Index{1});
    const Index plane = rows > band_rows ? rows * row : box.count;
    const Index band = rows > band_rows ? band_rows * row : plane;
    for (Index offset = 0; offset < plane; offset += band) {
      for (Index start = share.begin / plane * plane; start < share.end; start += plane) {
        visit(larger(start + offset, share.begin),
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
      done +=
          cursor.take(smaller(terms - done, tree_lanes - done % tree_lanes),
                      [&](const Indices<Rank>& at, Index t) { reducer.take(next[t], body(at)); });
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

/// `ExactSum` needs no tree. A SIMD loop makes a block of terms, and compiled code adds it.
template <Real T, int Rank, class Body>
SumOfTerms<T> exact_sum(const Backend& backend, const Box<Rank>& box, const Body& shared_body) {
  const auto add = [&](SumOfTerms<T>& sum, Share share) {
    if (share.size() == 0) return;
    ExactSummer summer(backend, sum);
    const Scratch<T> memory(exact_block);
    cpu::run_clone(backend, [&, terms = memory.data()] {
      const Private<Body> body = shared_body;
      Cursor<Rank> cursor(box, share.begin);
      for (Index left = share.size(); left > 0; left -= exact_block) {
        const Index count = smaller(left, Index{exact_block});
        for (T* next = terms; next < terms + count;) {
          next += cursor.take(terms + count - next,
                              [&](const Indices<Rank>& at, Index t) { next[t] = body(at); });
        }
        summer.take(terms, static_cast<int>(count));
      }
    });
    summer.finish();
  };
  return cpu::exact_sum_of_shares<SumOfTerms<T>>(box.count <= 1 ? 1 : backend.threads(), box.count,
                                                 add);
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

inline namespace YOKE_DETAIL_LAUNCHES {

template <int Rank, class Kernel>
struct BlockBody {
  Kernel kernel;
  BlockBox<Rank> grid;
  const char* label;

  [[gnu::flatten]] void operator()(const Indices<Rank>& index, std::byte* scratch) const {
    Block<Rank> block({grid, label, index, Indices<Rank>::all(0), 0}, scratch);
    kernel(block);
  }
};

/// yoke/detail/backends.hpp describes the members.
struct Patterns {
  static constexpr bool has_occupancy = false;

  Backend& backend;

  template <Layout L, int Rank, class Kernel>
  void for_each(const Box<Rank>& box, const Kernel& kernel) const {
    cpu::for_each(backend, box, detail::host_body<L, void>(kernel, dimensions<Rank>));
  }

  template <Layout L, int Rank, class Reducer, class Kernel>
  void reduce(const Box<Rank>& box, const Reducer& reducer, const Kernel& kernel,
              ReducerResult<Reducer>* result, bool /*to_caller*/) const {
    const HostReducer<Reducer> host{reducer};
    const auto body = detail::host_body<L, ReducerTerm<Reducer>>(kernel, dimensions<Rank>);
    if constexpr (is_exact_sum<Reducer>) {
      *result = host.finish(cpu::exact_sum<ReducerTerm<Reducer>>(backend, box, body));
    } else {
      *result = host.finish(cpu::reduce(backend, box, host, body));
    }
  }

  template <class Reducer, class Term, class Write>
  void scan(const Box<1>& box, Scan kind, const Reducer& reducer, const Term& term,
            const Write& write, ReducerResult<Reducer>* total, bool /*to_caller*/) const {
    const HostReducer<Reducer> host{reducer};
    const HostScanTerms<Reducer, Term> terms{reducer, {detail::host_side(term)}};
    const HostScanWrites<Reducer, Write> writes{reducer, {detail::host_side(write)}};
    const auto sum = cpu::scan(backend, box, kind, host, terms, writes);
    if (total != nullptr) *total = host.finish(sum);
  }

  template <int Rank, class Reducer, class Kernel>
  void segmented_reduce(const Segments& segments, const Reducer& reducer, const Kernel& kernel,
                        const SegmentResults<ReducerResult<Reducer>>& results) const {
    cpu::segmented_reduce<Rank>(
        backend, Activity::current(), segments, HostReducer<Reducer>{reducer},
        detail::host_body<Layout::row_major, ReducerTerm<Reducer>>(kernel, dimensions<Rank>),
        results);
  }

  template <int Rank, class Kernel>
  void for_each_block(const BlockBox<Rank>& grid, const Kernel& kernel) const {
    cpu::for_each_block(
        backend, grid,
        BlockBody<Rank, HostSide<Kernel>>{detail::host_side(kernel), grid, Activity::current()});
  }
};

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace yoke::detail::cpu

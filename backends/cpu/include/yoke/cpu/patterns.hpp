#pragma once

// The patterns on threads.

#include "yoke/backends/scratch.hpp"
#include "yoke/core/activity.hpp"
#include "yoke/core/grid.hpp"
#include "yoke/core/host_body.hpp"
#include "yoke/cpu/exact_sum.hpp"
#include "yoke/cpu/fold.hpp"
#include "yoke/cpu/for_each.hpp"
#include "yoke/cpu/loops.hpp"
#include "yoke/cpu/pace.hpp"
#include "yoke/cpu/reduce.hpp"
#include "yoke/cpu/scan.hpp"
#include "yoke/cpu/segments.hpp"

namespace yoke::detail::cpu {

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
    tree->leaves.push(cpu::fold_used_lanes(reducer, lanes, tree_lanes));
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
  static constinit Pace pace;
  cpu::run_paced(pace, backend.threads(), Items{grid.blocks.count, 1, grid.block_size},
                 [&](Share mine) {
                   const Scratch<std::byte> scratch(grid.scratch_bytes);
                   cpu::run_clone(backend, [&] {
                     const Private<Body> body = shared_body;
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

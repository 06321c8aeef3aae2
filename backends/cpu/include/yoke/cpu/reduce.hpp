#pragma once

#include "yoke/backends/scratch.hpp"
#include "yoke/core/tree.hpp"
#include "yoke/cpu/team.hpp"

namespace yoke::detail::cpu {

/// The terms in each of the longest equal subtrees that `threads` threads can share about evenly.
Index subtree_length(int threads, Index count);

/// The top of the reduction tree, on threads. `subtree(begin, end)` reduces the terms of one
/// subtree.
template <class Reducer, class Subtree>
typename Reducer::Value reduce_in_subtrees(const Reducer& reducer, int threads, Index count,
                                           const Subtree& subtree) {
  using Value = typename Reducer::Value;
  if (count == 0) return reducer.identity();
  const Index length = subtree_length(threads, count);
  const Index subtrees = ceil_div(count, length);

  NearScratch<Value> memory(subtrees);
  Value* slots = memory.data();

  cpu::run_team(subtrees == 1 ? 1 : threads,
                [slots, subtrees, length, count, subtree](Member member) {
                  const Share mine = member.share(subtrees);
                  for (Index i = mine.begin; i < mine.end; ++i) {
                    slots[i] = subtree(i * length, smaller((i + 1) * length, count));
                  }
                });
  return detail::combine_pairwise(reducer, slots, subtrees);
}

}  // namespace yoke::detail::cpu

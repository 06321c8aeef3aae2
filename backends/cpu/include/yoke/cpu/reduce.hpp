#pragma once

#include <vector>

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
  constexpr Index stack_values = larger(Index{32 << 10} / Index{sizeof(Value)}, Index{1});
  if (count == 0) return reducer.identity();
  const Index length = subtree_length(threads, count);
  const Index subtrees = pieces(count, length);

  struct Slot {  // Keeps std::vector<bool> out.
    Value value;
  };
  Slot on_stack[stack_values];
  std::vector<Slot> on_heap(subtrees > stack_values ? subtrees : 0);
  Slot* slots = on_heap.empty() ? on_stack : on_heap.data();

  run_team(subtrees == 1 ? 1 : threads, [slots, subtrees, length, count, subtree](Member member) {
    const Share mine = member.share(subtrees);
    for (Index i = mine.begin; i < mine.end; ++i) {
      slots[i].value = subtree(i * length, smaller((i + 1) * length, count));
    }
  });
  PairwiseCombiner<Reducer> combiner(reducer);
  for (Index i = 0; i < subtrees; ++i) combiner.push(slots[i].value);
  return combiner.total();
}

}  // namespace yoke::detail::cpu

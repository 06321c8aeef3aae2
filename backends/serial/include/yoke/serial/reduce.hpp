#pragma once

#include <type_traits>

#include "yoke/backends/scratch.hpp"
#include "yoke/core/tree.hpp"

namespace yoke::detail::serial {

/// The reduction tree, spelled out. `take(lane, i)` adds term i to a lane in place, or
/// returns the lane with it added.
template <class Reducer, class Take>
typename Reducer::Value reduce_tree(const Reducer& reducer, Index count, const Take& take) {
  using Value = typename Reducer::Value;
  Local<LeafReducer<Reducer>> tree(reducer);
  auto& lanes = tree->lanes;
  for (Index first = 0; first < count; first += leaf_size) {
    for (Value& lane : lanes) lane = reducer.identity();
    for (Index term = 0; term < leaf_size && first + term < count; ++term) {
      Value& lane = lanes[term % tree_lanes];
      if constexpr (std::is_void_v<decltype(take(lane, term))>) {
        take(lane, first + term);
      } else {
        lane = take(lane, first + term);
      }
    }
    tree->leaves.push(detail::fold_by_halves(reducer, lanes, tree_lanes));
  }
  return tree->leaves.total();
}

}  // namespace yoke::detail::serial

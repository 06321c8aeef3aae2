#include "yoke/detail/plan_loops.hpp"

#include <utility>

namespace yoke::detail {

template <int Count>
void merge_dimensions(LoopNest<Count>& nest) {
  int rank = 0;
  for (int d = 0; d < nest.rank; ++d) {
    if (nest.extents[d] == 1) continue;
    bool joins = rank > 0;
    for (const auto& strides : nest.strides) {
      joins = joins && strides[rank - 1] == strides[d] * nest.extents[d];
    }
    const int to = joins ? rank - 1 : rank++;
    nest.extents[to] = nest.extents[d] * (joins ? nest.extents[to] : 1);
    for (auto& strides : nest.strides) strides[to] = strides[d];
  }
  nest.rank = rank;
  if (rank == 0 || nest.size == 0) nest = LoopNest<Count>::line(nest.size);
}

template <int Count>
typename LoopNest<Count>::Offsets simplify(LoopNest<Count>& nest, Order order) {
  typename LoopNest<Count>::Offsets start{};
  const Index* guide = nest.strides[Count - 1];
  for (int d = 0; order == Order::memory && nest.size > 0 && d < nest.rank; ++d) {
    if (guide[d] < 0) {
      for (int i = 0; i < Count; ++i) {
        start.of[i] += (nest.extents[d] - 1) * nest.strides[i][d];
        nest.strides[i][d] = -nest.strides[i][d];
      }
    }
    for (int place = d; place > 0 && guide[place - 1] < guide[place]; --place) {
      std::swap(nest.extents[place - 1], nest.extents[place]);
      for (auto& strides : nest.strides) std::swap(strides[place - 1], strides[place]);
    }
  }
  merge_dimensions(nest);
  return start;
}

template void merge_dimensions(LoopNest<2>&);
template LoopNest<1>::Offsets simplify(LoopNest<1>&, Order);
template LoopNest<2>::Offsets simplify(LoopNest<2>&, Order);
template LoopNest<3>::Offsets simplify(LoopNest<3>&, Order);

}  // namespace yoke::detail

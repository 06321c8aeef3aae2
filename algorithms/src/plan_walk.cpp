#include "yoke/detail/plan_walk.hpp"

#include <utility>

namespace yoke::detail {

template <int Count>
void merge_dimensions(Walk<Count>& walk) {
  int rank = 0;
  for (int d = 0; d < walk.rank; ++d) {
    if (walk.extents[d] == 1) continue;
    bool joins = rank > 0;
    for (const auto& strides : walk.strides) {
      joins = joins && strides[rank - 1] == strides[d] * walk.extents[d];
    }
    const int to = joins ? rank - 1 : rank++;
    walk.extents[to] = walk.extents[d] * (joins ? walk.extents[to] : 1);
    for (auto& strides : walk.strides) strides[to] = strides[d];
  }
  walk.rank = rank;
  if (rank == 0 || walk.size == 0) walk = Walk<Count>::line(walk.size);
}

template <int Count>
typename Walk<Count>::Offsets simplify(Walk<Count>& walk, Order order) {
  typename Walk<Count>::Offsets start{};
  const Index* guide = walk.strides[Count - 1];
  for (int d = 0; order == Order::memory && walk.size > 0 && d < walk.rank; ++d) {
    if (guide[d] < 0) {
      for (int i = 0; i < Count; ++i) {
        start.of[i] += (walk.extents[d] - 1) * walk.strides[i][d];
        walk.strides[i][d] = -walk.strides[i][d];
      }
    }
    for (int place = d; place > 0 && guide[place - 1] < guide[place]; --place) {
      std::swap(walk.extents[place - 1], walk.extents[place]);
      for (auto& strides : walk.strides) std::swap(strides[place - 1], strides[place]);
    }
  }
  merge_dimensions(walk);
  return start;
}

template void merge_dimensions(Walk<2>&);
template Walk<2>::Offsets simplify(Walk<2>&, Order);
template Walk<3>::Offsets simplify(Walk<3>&, Order);

}  // namespace yoke::detail

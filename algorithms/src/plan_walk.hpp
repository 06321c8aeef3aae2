#pragma once

#include <array>
#include <cstddef>
#include <cstdlib>
#include <utility>

#include "yoke/backends/walk.hpp"
#include "yoke/detail/operand.hpp"

namespace yoke::detail {

enum class Order {
  subscripts,  ///< The last subscript is fastest, as a reduction requires.
  memory,      ///< Whichever moves forward through the last operand's memory.
};

template <int Count>
struct PlannedWalk {
  Walk<Count> walk;
  std::byte* starts[Count];

  template <class T>
  T* start(int operand) const {
    return reinterpret_cast<T*>(starts[operand]);
  }
};

/// Drops dimensions of extent 1, and joins neighbours that every operand crosses evenly.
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
void follow_memory(PlannedWalk<Count>& plan, Index element_bytes) {
  Walk<Count>& walk = plan.walk;
  const Index* guide = walk.strides[Count - 1];
  for (int d = 0; d < walk.rank; ++d) {
    if (guide[d] < 0) {
      for (int i = 0; i < Count; ++i) {
        plan.starts[i] += (walk.extents[d] - 1) * walk.strides[i][d] * element_bytes;
        walk.strides[i][d] = -walk.strides[i][d];
      }
    }
    for (int place = d; place > 0 && guide[place - 1] < guide[place]; --place) {
      std::swap(walk.extents[place - 1], walk.extents[place]);
      for (auto& strides : walk.strides) std::swap(strides[place - 1], strides[place]);
    }
  }
}

/// The walk with the fewest dimensions over operands of one shape and element size.
template <int Count>
PlannedWalk<Count> plan_walk(const std::array<const Operand*, Count>& operands, Order order) {
  const Operand& last = *operands.back();
  PlannedWalk<Count> plan{};
  plan.walk.rank = last.rank;
  plan.walk.size = last.size();
  for (int i = 0; i < Count; ++i) {
    plan.starts[i] = static_cast<std::byte*>(operands[i]->data);
    for (int d = 0; d < last.rank; ++d) {
      plan.walk.extents[d] = last.extents[d];
      plan.walk.strides[i][d] = operands[i]->strides[d];
    }
  }
  if (order == Order::memory && plan.walk.size > 0) follow_memory(plan, last.element_bytes);
  merge_dimensions(plan.walk);
  return plan;
}

}  // namespace yoke::detail

#pragma once

#include "yoke/backends/crossing.hpp"
#include "yoke/core/function_ref.hpp"

namespace yoke::detail::cpu::YOKE_ISA {

/// Takes the `count` dense terms of the leaf that starts at term `first`.
template <class T>
using TakeLeaf = FunctionRef<void(const T* x, const T* y, Index first, Index count)>;

/// Hands each leaf of a reduction to `take`, on threads, in an order that follows memory.
template <class T>
void for_each_crossed_leaf(const ReductionJob<T>& job, Crossing crossing, int threads,
                           TakeLeaf<T> take);

}  // namespace yoke::detail::cpu::YOKE_ISA

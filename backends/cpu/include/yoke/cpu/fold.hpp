#pragma once

// Step 3 of a reduction's tree, in vector instructions.

#include "yoke/core/tree.hpp"

namespace yoke::detail::cpu {

/// Small values are folded in registers, by code with no loops.
template <class Value>
inline constexpr bool fits_registers = sizeof(Value) <= 16;

/// Up to this many lanes are read one by one. A vector load would wait for their narrower stores.
inline constexpr int most_scalar_lanes = 16;

/// Folds by halves `lane(Lane)`, `lane(Lane + Gap)` and so on below `count`, which is at most
/// `Most`.
template <int Most, int Lane = 0, int Gap = 1, class Reducer, class Load>
typename Reducer::Value fold_few(const Reducer& reducer, int count, const Load& lane) {
  if constexpr (Lane + Gap >= Most) {
    return lane(Lane);
  } else {
    const auto lower = cpu::fold_few<Most, Lane, 2 * Gap>(reducer, count, lane);
    if (Lane + Gap >= count) return lower;
    return reducer.combine(lower, cpu::fold_few<Most, Lane + Gap, 2 * Gap>(reducer, count, lane));
  }
}

/// Folds by halves the first `used` lanes, and overwrites them.
template <class Reducer, class Value>
Value fold_used_lanes(const Reducer& reducer, Value* lanes, int used) {
  const auto lane = [&](int i) { return lanes[i]; };
  const auto fold = [&](int half, int count) {
    YOKE_DETAIL_KEEP_LOOP
    for (int i = 0; i < count; ++i) lanes[i] = reducer.combine(lanes[i], lanes[i + half]);
  };
  if constexpr (fits_registers<Value>) {
    if (used <= most_scalar_lanes) return cpu::fold_few<most_scalar_lanes>(reducer, used, lane);
    // With constant distances, the compiler needs no checks for overlap.
    const auto step = [&](int half) {
      if (used >= 2 * half) {
        fold(half, half);
      } else if (used > half) {
        fold(half, (used - half) & (half - 1));
      }
    };
    step(64);
    step(32);
    step(16);
    fold(8, 8);
    fold(4, 4);
    return cpu::fold_few<4>(reducer, 4, lane);
  } else {
    for (int half = tree_lanes / 2; half > 0; half /= 2) fold(half, smaller(used - half, half));
    return lanes[0];
  }
}

}  // namespace yoke::detail::cpu

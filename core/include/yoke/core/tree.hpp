#pragma once

// The one order in which every backend combines the terms of a reduction.
//
// 1. The terms are cut into leaves of 1,024. Term t of a leaf goes to lane t mod 128.
// 2. Each lane starts at the identity and takes its up to 8 terms in order.
// 3. The lanes fold by halves: lane l takes lane l + 64, then l + 32, and so on down to l + 1.
// 4. Leaves combine pairwise: 0 with 1, 2 with 3, and so on. An odd last one moves up unchanged,
//    and the step repeats until one value is left.
//
// 128 lanes are one 16-byte load of floats per thread of a warp, or 8 AVX-512 registers. A leaf is
// short so that a few thousand costly terms already spread over several cores. Any aligned run of
// 2^j leaves is a subtree, so backends may share the work out in such runs as they like.
// Stored results depend on these numbers: they cannot change.

#include "yoke/core/config.hpp"

namespace yoke::detail {

inline constexpr int tree_lanes = 128;
inline constexpr int tree_rows = 8;
inline constexpr int leaf_size = tree_lanes * tree_rows;

/// Step 3 on `count` values, a power of two. Overwrites them.
template <class Reducer, class Value>
YOKE_FUNCTION Value fold_by_halves(const Reducer& reducer, Value* lanes, int count) {
  for (int half = count / 2; half > 0; half /= 2) {
    YOKE_DETAIL_KEEP_LOOP
    for (int lane = 0; lane < half; ++lane) {
      lanes[lane] = reducer.combine(lanes[lane], lanes[lane + half]);
    }
  }
  return lanes[0];
}

/// Step 4 on `count` values, at least one, that are all at hand. Overwrites them.
template <class Reducer, class Value>
YOKE_FUNCTION Value combine_pairwise(const Reducer& reducer, Value* values, Index count) {
  for (Index gap = 1; gap < count; gap *= 2) {
    for (Index i = 0; i + gap < count; i += 2 * gap) {
      values[i] = reducer.combine(values[i], values[i + gap]);
    }
  }
  return values[0];
}

/// Step 4 on values that arrive one by one. It counts in binary: each set bit of the count stands
/// for a finished subtree that waits for its right neighbour.
template <class Reducer>
class PairwiseCombiner {
 public:
  using Value = typename Reducer::Value;

  YOKE_FUNCTION explicit PairwiseCombiner(const Reducer& reducer) : reducer_(reducer) {}

  YOKE_FUNCTION void clear() {
    count_ = 0;
    depth_ = 0;
  }

  YOKE_FUNCTION void push(Value value) {
    for (Index carry = count_++; (carry & 1) != 0; carry >>= 1) {
      value = reducer_.combine(waiting_[--depth_], value);
    }
    waiting_[depth_++] = value;
  }

  YOKE_FUNCTION Value total() const {
    if (depth_ == 0) return reducer_.identity();
    Value value = waiting_[depth_ - 1];
    for (int level = depth_ - 2; level >= 0; --level) {
      value = reducer_.combine(waiting_[level], value);
    }
    return value;
  }

 private:
  static constexpr int most_levels = 54;  // An Index counts fewer than 2^54 leaves.

  Reducer reducer_;
  Index count_ = 0;
  int depth_ = 0;
  Value waiting_[most_levels];
};

/// What one thread needs to reduce leaf after leaf.
template <class Reducer>
struct LeafReducer {
  explicit LeafReducer(const Reducer& reducer) : leaves(reducer) {}

  alignas(64) typename Reducer::Value lanes[tree_lanes];
  PairwiseCombiner<Reducer> leaves;
};

}  // namespace yoke::detail

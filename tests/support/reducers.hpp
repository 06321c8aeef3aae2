#pragma once

// Reducers that take and finish, and the documented orders in plain loops to hold them against.

#include <algorithm>

#include "support.hpp"

namespace test {

YOKE_FUNCTION inline std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits + 1) * 0xd6e8feb86659fd93U;
  return bits ^ bits >> 29;
}

/// Its result is a hash of the whole tree: any other order, and any step with the identity that is
/// added or left out, changes it. Only the two sides of a `combine` may change places.
struct TreeHash {
  using Signature = yoke::Reduces<std::uint32_t, std::int64_t>;

  struct Value {
    std::uint64_t bits;
  };

  std::uint64_t seed;

  YOKE_FUNCTION Value identity() const { return {seed}; }
  YOKE_FUNCTION static Value combine(Value a, Value b) { return {scrambled(a.bits + b.bits)}; }
  YOKE_FUNCTION static void take(Value& value, std::uint32_t term) {
    value.bits = scrambled(3 * value.bits + term);
  }
  YOKE_FUNCTION static std::int64_t finish(Value total) {
    return static_cast<std::int64_t>(total.bits >> 1);
  }
};

/// The exact sum of integers below 2^16 times powers of two below 2^40, in a large accumulator.
struct BinnedSum {
  struct Scaled {
    std::int16_t digits;
    std::int16_t power;
  };

  using Signature = yoke::Reduces<Scaled, double>;

  static constexpr int powers = 40;

  struct Value {
    std::int32_t bins[powers];
  };

  YOKE_FUNCTION static Value identity() { return {}; }
  YOKE_FUNCTION static Value combine(Value a, const Value& b) {
    for (int power = 0; power < powers; ++power) a.bins[power] += b.bins[power];
    return a;
  }
  YOKE_FUNCTION static void take(Value& value, Scaled term) {
    value.bins[term.power] += term.digits;
  }
  YOKE_FUNCTION static double finish(const Value& total) {
    std::int64_t sum = 0;
    for (int power = 0; power < powers; ++power) sum += total.bins[power] * (Index{1} << power);
    return static_cast<double>(sum);
  }
};

/// Terms for a BinnedSum.
struct ScaledTerms {
  YOKE_FUNCTION BinnedSum::Scaled operator()(Index i) const {
    return {static_cast<std::int16_t>(i % 7 - 3), static_cast<std::int16_t>(i % BinnedSum::powers)};
  }

  static double sum(Index begin, Index end) {
    Index total = 0;
    for (Index i = begin; i < end; ++i) total += (i % 7 - 3) * (Index{1} << i % BinnedSum::powers);
    return static_cast<double>(total);
  }
};

/// Neighbours combine, an odd last value moves up unchanged, and so on until one is left.
template <class Reducer, class Value>
Value pairwise(const Reducer& reducer, std::vector<Value> values) {
  if (values.empty()) return reducer.identity();
  while (values.size() > 1) {
    std::vector<Value> above;
    for (std::size_t i = 0; i < values.size(); i += 2) {
      above.push_back(i + 1 < values.size() ? reducer.combine(values[i], values[i + 1])
                                            : values[i]);
    }
    values = above;
  }
  return values[0];
}

/// What a reduction does with the lanes that have no term.
enum class EmptyLanes { combined, left_out };

/// The reduction of `term(0)` to `term(count - 1)`, as the manual gives its order.
template <class Term>
std::int64_t documented_hash(const TreeHash& hash, Index count, EmptyLanes empty,
                             const Term& term) {
  std::vector<TreeHash::Value> leaves;
  for (Index first = 0; first < count; first += 1024) {
    const Index terms = std::min<Index>(count - first, 1024);
    std::vector<TreeHash::Value> lanes(
        empty == EmptyLanes::left_out ? std::min<Index>(terms, 128) : 128, hash.identity());
    for (Index t = 0; t < terms; ++t) TreeHash::take(lanes[t % 128], term(first + t));
    for (std::size_t half = 64; half > 0; half /= 2) {
      for (std::size_t upper = half; upper < lanes.size(); ++upper) {
        lanes[upper - half] = TreeHash::combine(lanes[upper - half], lanes[upper]);
      }
      lanes.resize(std::min(lanes.size(), half));
    }
    leaves.push_back(lanes[0]);
  }
  return TreeHash::finish(pairwise(hash, leaves));
}

}  // namespace test

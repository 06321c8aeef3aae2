// Two views overlap when a sum of strides times bounded counts can reach the distance between them.
// That is a knapsack problem, but with the longest strides taken first, nested strides leave only a
// count or two to try at each level.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <numeric>

#include "yoke/core/message.hpp"
#include "yoke/detail/checks.hpp"

namespace yoke::detail {
namespace {

/// Sums of step·count, with each count from 0 to a limit.
class Sums {
 public:
  void add(Index step, Index most) {
    if (step == 0 || most <= 0) return;
    int place = 0;
    while (terms_[place].step > step) ++place;
    if (terms_[place].step != step) {
      for (int i = count_++; i > place; --i) terms_[i] = terms_[i - 1];
      terms_[place] = {step, 0, 0, 0};
    }
    terms_[place].most += most;
  }

  /// Whether some sum lies in [low, high].
  bool reach(Index low, Index high) {
    for (int i = count_ - 1; i >= 0; --i) {
      terms_[i].span = terms_[i + 1].span + terms_[i].step * terms_[i].most;
      terms_[i].divisor = std::gcd(terms_[i + 1].divisor, terms_[i].step);
    }
    return search(0, low, high);
  }

 private:
  struct Term {
    Index step;
    Index most;
    Index span;     ///< The greatest sum of this term and the later ones.
    Index divisor;  ///< Of every such sum.
  };

  bool search(int level, Index low, Index high) {  // NOLINT(misc-no-recursion): 12 levels at most.
    const Term& term = terms_[level];
    low = std::max(low, Index{0});
    high = std::min(high, term.span);
    if (low > high) return false;
    if (level == count_) return true;
    if (high / term.divisor * term.divisor < low) return false;

    const Index first = ceil_div(std::max(low - terms_[level + 1].span, Index{0}), term.step);
    const Index last = std::min(high / term.step, term.most);
    for (Index count = first; count <= last; ++count) {
      if (--tries_left_ < 0) return true;
      if (search(level + 1, low - count * term.step, high - count * term.step)) return true;
    }
    return false;
  }

  std::array<Term, 2 * max_rank + 1> terms_{};  // By falling step, and then zeros.
  int count_ = 0;
  Index tries_left_ = Index{1} << 22;
};

/// Whether two operands whose address ranges intersect share a byte.
bool overlap(const Operand& a, const Operand& b) {
  if (a.size() == 0 || b.size() == 0) return false;

  // Walk up from a's lowest byte and down from b's highest, and see whether the two can meet.
  Sums sums;
  for (const Operand* operand : {&a, &b}) {
    for (int d = 0; d < operand->rank; ++d) {
      if (operand->extents[d] == 1) continue;
      sums.add(std::abs(operand->strides[d]) * operand->element_bytes, operand->extents[d] - 1);
    }
  }
  const auto distance = static_cast<Index>(address_range(b).end - 1 - address_range(a).begin);
  return sums.reach(distance - (a.element_bytes - 1) - (b.element_bytes - 1), distance);
}

/// Whether two sets of subscripts name one element.
bool overlaps_itself(const Operand& operand) {
  if (operand.size() <= 1) return false;
  if (operand.rank == 1) return operand.strides[0] == 0;

  // Let d be the first dimension in which the two sets differ. Its difference is at least 1, and
  // each later one lies within ±(extent − 1). Shifted to start at 0, they must sum to `target`.
  for (int d = 0; d < operand.rank; ++d) {
    if (operand.extents[d] == 1) continue;
    Index target = -std::abs(operand.strides[d]);
    for (int later = d + 1; later < operand.rank; ++later) {
      target += std::abs(operand.strides[later]) * (operand.extents[later] - 1);
    }
    if (target < 0) continue;
    Sums sums;
    sums.add(std::abs(operand.strides[d]), operand.extents[d] - 2);
    for (int later = d + 1; later < operand.rank; ++later) {
      sums.add(std::abs(operand.strides[later]), 2 * (operand.extents[later] - 1));
    }
    if (sums.reach(target, target)) return true;
  }
  return false;
}

}  // namespace

void expect_no_overlap(const char* operation, const Operand& input, const Operand& output) {
  if (overlap(input, output)) {
    fail(operation, ": ", describe(input), " and ", describe(output), " overlap in memory; copy ",
         input.name, " to a separate array first");
  }
}

void expect_distinct_elements(const char* operation, const Operand& output) {
  if (overlaps_itself(output)) {
    fail(operation, ": the elements of ", describe(output),
         " overlap each other; an output's strides must keep them apart");
  }
}

}  // namespace yoke::detail

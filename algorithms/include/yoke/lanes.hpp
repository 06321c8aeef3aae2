#pragma once

// The third level of a block kernel: lanes that share the inner loop of one task.
//
// A reduction's term t goes to lane t mod 32 of 32 lanes, whatever the width. Each starts at the
// identity and takes its terms in order, and they then fold by halves. A scan takes 32 terms at a
// time in `Block::scan`'s order, and puts the last prefix before them in front of each. Stored
// results depend on these orders: they cannot change.

#include <concepts>
#include <type_traits>

#include "yoke/detail/backends.hpp"

namespace yoke {

/// `Width` threads of a warp on the GPU, and a SIMD loop on the CPU. Results do not depend on the
/// width. Code outside the phases runs in every lane, so it must change no memory. All lanes finish
/// a phase before the next starts. A phase's index has the type of its count.
template <int Width = detail::task_lanes>
class Lanes {
  static_assert(Width >= 1 && Width <= detail::task_lanes && (Width & (Width - 1)) == 0,
                "the width of Lanes is 1, 2, 4, 8, 16 or 32");

 public:
  /// For yoke's own use.
  YOKE_FUNCTION explicit Lanes(std::uint64_t& seed) : phases_(seed) {}

  /// Calls `phase(k)` for each k from 0 to below `count`, in any order and at the same time.
  template <std::integral Count, class Phase>
  YOKE_FUNCTION void for_each(Count count, const Phase& phase) const {
    if (count > 0) phases_.for_each(count, phase);
  }

  /// One lane calls `phase()`.
  template <class Phase>
  YOKE_FUNCTION void once(const Phase& phase) const {
    phases_.once(phase);
  }

  /// Combines `term(k)` for each k. Every lane gets the result.
  template <std::integral Count, class Reducer, class Term>
  YOKE_FUNCTION detail::ReducerResult<Reducer> reduce(Count count, const Reducer& reducer,
                                                      const Term& term) const {
    expect_small<typename Reducer::Value>();
    return detail::finish_value(reducer,
                                phases_.reduce(detail::larger(count, Count{0}), reducer, term));
  }

  /// Calls `term(k)` and then `write(k, prefix)` for each k. No term may read what the write of
  /// another k changes. Every lane gets the total. `combine` need not be commutative.
  template <std::integral Count, class Reducer, class Term, class Write>
  YOKE_FUNCTION detail::ReducerResult<Reducer> scan(Count count, Scan kind, const Reducer& reducer,
                                                    const Term& term, const Write& write) const {
    expect_small<typename Reducer::Value>();
    return detail::finish_value(
        reducer, phases_.scan(detail::larger(count, Count{0}), kind, reducer, term, write));
  }

 private:
  template <class Value>
  YOKE_FUNCTION static void expect_small() {
    static_assert(sizeof(Value) <= detail::most_scan_value_bytes,
                  "a Value that lanes combine may take at most 128 bytes");
    static_assert(std::is_trivially_copyable_v<Value> && std::is_default_constructible_v<Value>,
                  "a reducer's Value must be trivially copyable and have a default constructor");
  }

  detail::LanePhases<Width> phases_;
};

}  // namespace yoke

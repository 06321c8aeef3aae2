#pragma once

// The phases of `Lanes` on `serial`, `cpu` and `sim`: SIMD loops, or on `sim` shuffled ones.

#include "yoke/detail/host_phases.hpp"

namespace yoke::detail {

class HostLanePhases {
 public:
  explicit HostLanePhases(std::uint64_t& seed) : seed_(seed) {}

  template <class Count, class Phase>
  void for_each(Count count, const Phase& phase) const {
    if (seed_ == 0) return cpu::simd_loop(count, phase);
    seed_ = sim::mixed_seed(seed_, 0);
    const sim::Shuffle order(static_cast<Index>(count), seed_);
    for (Count turn = 0; turn < count; ++turn) {
      phase(static_cast<Count>(order[static_cast<Index>(turn)]));
    }
  }

  template <class Phase>
  void once(const Phase& phase) const {
    phase();
  }

  template <class Count, class Reducer, class Term>
  typename Reducer::Value reduce(Count count, const Reducer& reducer, const Term& term) const {
    alignas(scratch_line) typename Reducer::Value lanes[task_lanes];
    for (auto& lane : lanes) lane = reducer.identity();
    in_rows(count, [&](Count first, int terms) {
      for_each(terms, [&](int lane) {
        detail::take_term(reducer, lanes[lane], term_at<Reducer>(term, first, lane));
      });
    });
    fold<task_lanes / 2>(reducer, lanes);
    return lanes[0];
  }

  template <class Count, class Reducer, class Term, class Write>
  typename Reducer::Value scan(Count count, Scan kind, const Reducer& reducer, const Term& term,
                               const Write& write) const {
    using Value = typename Reducer::Value;
    Value memory[task_lanes + 1];
    Value* const values = memory + 1;
    Value total = reducer.identity();
    in_rows(count, [&](Count first, int terms) {
      for_each(terms, [&](int lane) {
        values[lane] = detail::value_of_term(reducer, term_at<Reducer>(term, first, lane));
      });
      HostPhases::scan_in_place(reducer, values, terms);
      values[-1] = total;
      for (int lane = 0; lane < terms; ++lane) values[lane] = reducer.combine(total, values[lane]);
      total = values[terms - 1];
      const Value* const prefixes = kind == Scan::exclusive ? values - 1 : values;
      for_each(terms, [&](int lane) {
        write(static_cast<Count>(first + static_cast<Count>(lane)),
              detail::finish_value(reducer, prefixes[lane]));
      });
    });
    return total;
  }

 private:
  /// Calls `row(first, terms)` for up to 32 terms at a time.
  template <class Count, class Row>
  static void in_rows(Count count, const Row& row) {
    for (Count first = 0; first < count;) {
      const auto terms = smaller(static_cast<Count>(count - first), Count{task_lanes});
      row(first, static_cast<int>(terms));
      first = static_cast<Count>(first + terms);
    }
  }

  template <class Reducer, class Term, class Count>
  static ReducerTerm<Reducer> term_at(const Term& term, Count first, int lane) {
    return static_cast<ReducerTerm<Reducer>>(
        term(static_cast<Count>(first + static_cast<Count>(lane))));
  }

  /// With a constant count, each step is a few vector instructions.
  template <int Half, class Reducer, class Value>
  static void fold(const Reducer& reducer, Value* lanes) {
    for (int lane = 0; lane < Half; ++lane) {
      lanes[lane] = reducer.combine(lanes[lane], lanes[lane + Half]);
    }
    if constexpr (Half > 1) fold<Half / 2>(reducer, lanes);
  }

  std::uint64_t& seed_;
};

}  // namespace yoke::detail

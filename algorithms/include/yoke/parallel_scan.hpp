#pragma once

// Prefixes in a fixed order, for any associative operator. Each form returns the total and waits,
// unless it ends in a rank-0 output for the total or in `no_total`: then it is queued.

#include "yoke/core/reducers.hpp"
#include "yoke/core/scan_order.hpp"
#include "yoke/detail/launch.hpp"

namespace yoke {

/// Asks for a scan that is queued, and whose total is dropped.
struct NoTotal {};
inline constexpr NoTotal no_total{};

template <class R, class T>
concept TotalFor = std::same_as<std::remove_cvref_t<R>, NoTotal> || ResultFor<R, T>;

namespace detail {

void check_scan(const ExecutionSpace& exec, const char* label, const Operand& from,
                const Operand& to);

template <class Elements>
struct WriteElement {
  Elements elements;

  YOKE_FUNCTION void operator()(Index i, const typename Elements::Element& value) const {
    elements(i) = value;
  }
};

inline namespace YOKE_DETAIL_LAUNCHES {

template <class Reducer, class Term, class Write>
void run_scan(Backend& backend, const Box<1>& box, Scan kind, const Reducer& reducer,
              const Term& term, const Write& write, ReducerResult<Reducer>* total, bool to_caller) {
  detail::visit_patterns(backend, [&](auto patterns) {
    patterns.scan(box, kind, reducer, term, write, total, to_caller);
  });
}

template <int Rank, Layout L, class Reducer, class Term, class Write>
void submit_scan(const ExecutionSpace& exec, Label label, const Range<Rank, L>& range, Scan kind,
                 const Reducer& reducer, const Term& term, const Write& write,
                 ReducerResult<Reducer>* total, bool to_caller) {
  using Value = typename Reducer::Value;
  using Result = ReducerResult<Reducer>;
  expect_kernel_file<Term>();
  expect_plain_values<Reducer>();
  static_assert(Rank == 1, "a scan's range must have rank 1");
  static_assert(sizeof(Value) <= most_scan_value_bytes,
                "a scan's Value may take at most 128 bytes");
  static_assert(sizeof(Result) <= 4096, "a scan's result may take at most 4096 bytes");
  static_assert(detail::takes_indices<Term>(dimensions<1>),
                "a scan's first kernel must take a yoke::Index");
  static_assert(detail::takes_indices<Write>(dimensions<1>, std::type_identity<const Result&>{}),
                "a scan's second kernel must take a yoke::Index and the prefix");
  const Box<Rank> box = make_box(label.c_str(), range);
  detail::check_parameters<L, HostSide<Term>>(label.c_str(), box);
  detail::check_parameters<L, HostSide<Write>, const Result&>(label.c_str(), box);
  detail::submit(exec.backend(), label.c_str(), 0, run_scan<Reducer, Term, Write>, box, kind,
                 reducer, term, write, total, to_caller);
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace detail

inline namespace YOKE_DETAIL_LAUNCHES {

/// Calls `term(i)` and later `write(i, prefix)`, once each for every index. `write(i, ...)` may
/// change what `term(i)` has read, but not what another term reads.
template <RangeOrCount R, Reducer Operator, class Term, class Write>
detail::ReducerResult<Operator> parallel_scan(const ExecutionSpace& exec, Label label,
                                              const R& range, Scan kind, const Operator& reducer,
                                              const Term& term, const Write& write) {
  detail::check_result(exec, label.c_str(), nullptr);
  detail::ReducerResult<Operator> total{};
  detail::submit_scan(exec, label, detail::as_range(range), kind, reducer, term, write,
                      std::addressof(total), true);
  return total;
}

template <RangeOrCount R, Reducer Operator, class Term, class Write,
          TotalFor<detail::ReducerResult<Operator>> Total>
void parallel_scan(const ExecutionSpace& exec, Label label, const R& range, Scan kind,
                   const Operator& reducer, const Term& term, const Write& write,
                   [[maybe_unused]] Total&& total) {
  detail::ReducerResult<Operator>* address = nullptr;
  if constexpr (ArrayOrView<Total>) {
    const detail::Operand queued = detail::operand("total", total);
    detail::check_result(exec, label.c_str(), &queued);
    address = total.data();
  }
  detail::submit_scan(exec, label, detail::as_range(range), kind, reducer, term, write, address,
                      false);
}

/// Scans one vector into another, which may be itself. Throws if their lengths differ, if they
/// overlap otherwise, or if `exec` cannot reach them.
template <Reducer Operator, ArrayOrView From, Output To,
          TotalFor<detail::ReducerResult<Operator>>... Total>
auto parallel_scan(const ExecutionSpace& exec, Label label, Scan kind, const Operator& reducer,
                   const From& from, To&& to, Total&&... total) {
  static_assert(From::rank == 1 && detail::rank_of<To> == 1, "a scan's vectors must have rank 1");
  static_assert(
      std::is_same_v<ElementOf<To>, detail::ReducerResult<Operator>>,
      "a scan's output must hold the reducer's Value, or its result if it has a Signature");
  detail::check_scan(exec, label.c_str(), detail::operand("from", from), detail::operand("to", to));
  return yoke::parallel_scan(exec, label, from.size(), kind, reducer,
                             detail::ReadElement<decltype(yoke::view(from))>{yoke::view(from)},
                             detail::WriteElement<decltype(yoke::view(to))>{yoke::view(to)},
                             total...);
}

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace yoke

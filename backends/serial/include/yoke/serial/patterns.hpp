#pragma once

// The patterns in plain loops. A body takes a point of the box.

#include "yoke/core/box.hpp"
#include "yoke/core/host_body.hpp"
#include "yoke/core/scan_order.hpp"
#include "yoke/core/segments.hpp"
#include "yoke/cpu/patterns.hpp"
#include "yoke/serial/reduce.hpp"

namespace yoke::detail::serial {

template <int Rank, class Body>
void for_each(const Box<Rank>& box, const Body& body) {
  for (Index number = 0; number < box.count; ++number) detail::at_number(box, body, number);
}

/// All the kernels of a reducer share it.
template <class Reducer>
[[gnu::noinline]] typename Reducer::Value reduce(const Reducer& reducer, Index count,
                                                 FunctionRef<typename Reducer::Term(Index)> term) {
  return serial::reduce_tree(reducer, count, [&](typename Reducer::Value& lane, Index number) {
    reducer.take(lane, term(number));
  });
}

/// The order of scan_order.hpp, spelled out. Returns the total.
template <class Reducer, class Term, class Write>
typename Reducer::Value scan(const Box<1>& box, Scan kind, const Reducer& reducer, const Term& term,
                             const Write& write) {
  using Value = typename Reducer::Value;
  Value terms = reducer.identity();
  Value runs = terms;
  Value groups = terms;
  Value tiles = terms;
  Value sections = terms;
  const auto prefix = [&]() -> Value {
    const Value in_tile = reducer.combine(groups, reducer.combine(runs, terms));
    return reducer.combine(sections, reducer.combine(tiles, in_tile));
  };
  const auto carry = [&](Value& level, Value& above) {
    above = reducer.combine(above, level);
    level = reducer.identity();
  };
  for (Index number = 0; number < box.count; ++number) {
    if (number > 0 && number % scan_radix == 0) carry(terms, runs);
    if (number > 0 && number % scan_group_size == 0) carry(runs, groups);
    if (number > 0 && number % scan_tile_size == 0) carry(groups, tiles);
    if (number > 0 && number % scan_section_size == 0) carry(tiles, sections);
    const Value before = prefix();
    terms = reducer.combine(terms, term(box.point(number)));
    write(box.point(number), kind == Scan::inclusive ? prefix() : before);
  }
  return box.count == 0 ? reducer.identity() : prefix();
}

/// The order of segments.hpp, spelled out, for `term(0)` to `term(count - 1)`.
template <class Reducer, class Term>
typename Reducer::Result reduce_segment(const Reducer& reducer, Index count, const Term& term) {
  Local<LeafReducer<Reducer>> tree(reducer);
  auto& lanes = tree->lanes;
  for (Index first = 0; first < count; first += leaf_size) {
    const Index terms = smaller(count - first, Index{leaf_size});
    for (Index t = 0; t < terms; ++t) {
      if (t < tree_lanes) lanes[t] = reducer.identity();
      reducer.take(lanes[t % tree_lanes], term(first + t));
    }
    for (int half = tree_lanes / 2; half > 0; half /= 2) {
      for (int lane = 0; lane < half && lane + half < terms; ++lane) {
        lanes[lane] = reducer.combine(lanes[lane], lanes[lane + half]);
      }
    }
    tree->leaves.push(lanes[0]);
  }
  return reducer.finish(tree->leaves.total());
}

inline void check_offsets(const char* label, const Segments& segments) {
  for (Index segment = 0; segment < segments.count; ++segment) {
    if (!segments.valid(segments.offset(segment), segments.offset(segment + 1))) {
      refuse_offsets(label, segments);
    }
  }
}

template <int Rank, class Reducer, class Body>
void segmented_reduce(const char* label, const Segments& segments, const Reducer& reducer,
                      const Body& body, const SegmentResults<typename Reducer::Result>& results) {
  serial::check_offsets(label, segments);
  for (Index segment = 0; segment < segments.count; ++segment) {
    const Index begin = segments.offset(segment);
    results(segment) =
        serial::reduce_segment(reducer, segments.offset(segment + 1) - begin,
                               [&](Index t) { return body(term_point<Rank>(segment, begin + t)); });
  }
}

/// Runs the loops as a team of one, which sets the floating-point mode and keeps any launch inside
/// them on this thread.
template <class Work>
void run_alone(const Work& work) {
  cpu::run_team(1, [&](cpu::Member) { work(); });
}

inline namespace YOKE_DETAIL_LAUNCHES {

/// yoke/detail/backends.hpp describes the members.
struct Patterns {
  static constexpr bool has_occupancy = false;

  Backend& backend;

  template <Layout L, int Rank, class Kernel>
  void for_each(const Box<Rank>& box, const Kernel& kernel) const {
    serial::run_alone(
        [&] { serial::for_each(box, detail::host_body<L, void>(kernel, dimensions<Rank>)); });
  }

  template <Layout L, int Rank, class Reducer, class Kernel>
  void reduce(const Box<Rank>& box, const Reducer& reducer, const Kernel& kernel,
              ReducerResult<Reducer>* result, bool /*to_caller*/) const {
    const HostReducer<Reducer> host{reducer};
    const auto body = detail::host_body<L, ReducerTerm<Reducer>>(kernel, dimensions<Rank>);
    const auto term = [&](Index number) { return detail::at_number(box, body, number); };
    serial::run_alone([&] { *result = host.finish(serial::reduce(host, box.count, term)); });
  }

  template <class Reducer, class Term, class Write>
  void scan(const Box<1>& box, Scan kind, const Reducer& reducer, const Term& term,
            const Write& write, ReducerResult<Reducer>* total, bool /*to_caller*/) const {
    const HostReducer<Reducer> host{reducer};
    const HostScanTerms<Reducer, Term> terms{reducer, {detail::host_side(term)}};
    const HostScanWrites<Reducer, Write> writes{reducer, {detail::host_side(write)}};
    serial::run_alone([&] {
      const auto sum = serial::scan(box, kind, host, terms, writes);
      if (total != nullptr) *total = host.finish(sum);
    });
  }

  template <int Rank, class Reducer, class Kernel>
  void segmented_reduce(const Segments& segments, const Reducer& reducer, const Kernel& kernel,
                        const SegmentResults<ReducerResult<Reducer>>& results) const {
    const char* label = Activity::current();
    serial::run_alone([&] {
      serial::segmented_reduce<Rank>(
          label, segments, HostReducer<Reducer>{reducer},
          detail::host_body<Layout::row_major, ReducerTerm<Reducer>>(kernel, dimensions<Rank>),
          results);
    });
  }

  template <int Rank, class Kernel>
  void for_each_block(const BlockBox<Rank>& grid, const Kernel& kernel) const {
    // The one thread takes the blocks in order, in the portable clone.
    cpu::Patterns{backend}.for_each_block(grid, kernel);
  }
};

}  // namespace YOKE_DETAIL_LAUNCHES
}  // namespace yoke::detail::serial

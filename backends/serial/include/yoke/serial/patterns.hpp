#pragma once

// The patterns in plain loops. A body takes a point of the box.

#include "yoke/core/box.hpp"
#include "yoke/core/scan_order.hpp"
#include "yoke/serial/reduce.hpp"

namespace yoke::detail::serial {

template <int Rank, class Body>
void for_each(const Box<Rank>& box, const Body& body) {
  for (Index number = 0; number < box.count; ++number) body(box.point(number));
}

template <int Rank, class Reducer, class Body>
typename Reducer::Value reduce(const Box<Rank>& box, const Reducer& reducer, const Body& body) {
  using Value = typename Reducer::Value;
  return serial::reduce_tree(reducer, box.count, [&](const Value& lane, Index number) -> Value {
    return reducer.combine(lane, body(box.point(number)));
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

}  // namespace yoke::detail::serial

#pragma once

// A scan in one pass over memory. A thread takes a task of a few tiles, and scans each tile by
// itself into a buffer that stays in its cache. It then adds its tiles to the running sum, in its
// turn, and writes the prefixes out.

#include "yoke/backends/float_mode.hpp"
#include "yoke/core/scan_order.hpp"
#include "yoke/cpu/loops.hpp"
#include "yoke/cpu/relay.hpp"
#include "yoke/cpu/scratch.hpp"
#include "yoke/cpu/team.hpp"

namespace yoke::detail::cpu {

/// Turns the `count` terms of a run into their prefixes within the tile, and adds them to `runs`.
template <bool Exclusive, class Reducer, class Value>
void scan_run(const Reducer& reducer, Value* values, int count, const Value& groups, Value& runs) {
  Value terms = reducer.identity();
  for (int i = 0; i < count; ++i) {
    const Value before = terms;
    terms = reducer.combine(terms, values[i]);
    values[i] = reducer.combine(groups, reducer.combine(runs, Exclusive ? before : terms));
  }
  runs = reducer.combine(runs, terms);
}

/// Turns the `count` terms of a tile into their prefixes within it, and returns their sum.
template <bool Exclusive, class Reducer, class Value>
Value scan_tile(const Reducer& reducer, Value* values, int count) {
  Value groups = reducer.identity();
  for (int group = 0; group < count; group += scan_group_size) {
    const int end = smaller(group + scan_group_size, count);
    Value runs = reducer.identity();
    int run = group;
    for (; run + scan_radix <= end; run += scan_radix) {
      scan_run<Exclusive>(reducer, values + run, scan_radix, groups, runs);
    }
    if (run < end) scan_run<Exclusive>(reducer, values + run, end - run, groups, runs);
    groups = reducer.combine(groups, runs);
  }
  return groups;
}

/// Returns the total.
template <class Reducer, class Term, class Write>
typename Reducer::Value scan(const Backend& backend, const Box<1>& box, Scan kind,
                             const Reducer& reducer, const Term& shared_term,
                             const Write& shared_write) {
  using Value = typename Reducer::Value;
  constexpr Index buffer_bytes = 128 << 10;  // Half of a small level-2 cache.
  constexpr Index most_tiles =
      larger(buffer_bytes / Index{scan_tile_size * sizeof(Value)}, Index{1});
  const Index tiles = pieces(box.count, scan_tile_size);
  const Index task_size =
      scan_tile_size * smaller(most_tiles, larger(tiles / backend.threads(), Index{1}));
  const Index tasks = pieces(box.count, task_size);

  Relay relay;
  ScanCarry<Value> carry{reducer.identity(), reducer.identity()};
  const auto run_tasks = [&](Value* buffer) {
    const Private<Term> term = shared_term;
    const Private<Write> write = shared_write;
    for (Index task = relay.take(); task < tasks; task = relay.take()) {
      const Index size = smaller(task_size, box.count - task * task_size);
      const auto for_each_tile = [&](const auto& step) {
        for (Index start = 0; start < size; start += scan_tile_size) {
          step(start / scan_tile_size, box.begin[0] + task * task_size + start, buffer + start,
               smaller(size - start, Index{scan_tile_size}));
        }
      };
      Value sums[most_tiles];
      ScanCarry<Value> carries[most_tiles];
      for_each_tile([&](Index tile, Index first, Value* values, Index count) {
        simd_loop(count, [&](Index i) { values[i] = term(Indices<1>(first + i)); });
        sums[tile] = kind == Scan::exclusive
                         ? scan_tile<true>(reducer, values, static_cast<int>(count))
                         : scan_tile<false>(reducer, values, static_cast<int>(count));
      });

      if (!relay.wait_for_turn(task)) return;
      for_each_tile([&](Index tile, Index first, Value*, Index) {
        if (first != box.begin[0] && (first - box.begin[0]) % scan_section_size == 0) {
          carry = {reducer.combine(carry.sections, carry.tiles), reducer.identity()};
        }
        carries[tile] = carry;
        carry.tiles = reducer.combine(carry.tiles, sums[tile]);
      });
      relay.end_turn(task);

      for_each_tile([&](Index tile, Index first, const Value* values, Index count) {
        const ScanCarry<Value> before = carries[tile];
        simd_loop(count, [&](Index i) {
          write(Indices<1>(first + i), before.prefix(reducer, values[i]));
        });
      });
    }
  };

  run_team(tasks <= 1 ? 1 : backend.threads(), [&](Member) {
    try {
      with_scratch(static_cast<std::size_t>(smaller(task_size, box.count)) * sizeof(Value),
                   [&](std::byte* memory) {
                     run_clone(backend, [&] { run_tasks(reinterpret_cast<Value*>(memory)); });
                   });
    } catch (...) {
      relay.abandon();
      throw;
    }
  });
  const DefaultFloatMode mode;
  return box.count == 0 ? reducer.identity() : reducer.combine(carry.sections, carry.tiles);
}

}  // namespace yoke::detail::cpu

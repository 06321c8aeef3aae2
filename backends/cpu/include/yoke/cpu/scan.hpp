#pragma once

// A scan in one pass over memory, after Merrill and Garland's decoupled look-back ("Single-pass
// Parallel Prefix Scan with Decoupled Look-back", 2016). A thread takes a task of a few tiles,
// scans each tile by itself into a buffer that stays in its cache, and publishes the tiles' sums:
// their aggregates. No inclusive prefix is published. Each thread adds up all the aggregates for
// itself, so nobody waits for a running sum to be handed on. It writes a task's prefixes out only
// after it has scanned its next task, by when the earlier aggregates are nearly always there.

#include <cstddef>

#include "yoke/backends/scratch.hpp"
#include "yoke/core/scan_order.hpp"
#include "yoke/cpu/loops.hpp"
#include "yoke/cpu/team.hpp"

namespace yoke::detail::cpu {

/// The look-back's shared state: a counter that hands out the tasks in order, and a status flag for
/// each, which says whether its tiles' sums are published.
class TaskStatus {
 public:
  /// `flags` has a byte for each task.
  TaskStatus(std::byte* flags, Index tasks);

  /// The number of a member's next task. Its first is that of its rank.
  Index take(Member member);

  void publish(Index task);

  /// Waits until the task has published. False if the scan was abandoned.
  bool wait_for(Index task) const;

  /// Releases everyone who waits, after a task has failed.
  void abandon();

 private:
  // Atomic, through std::atomic_ref: <atomic> is slow to compile.
  std::byte* flags_;
  mutable bool abandoned_ = false;
  alignas(64) Index handed_out_ = 0;
};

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
      cpu::scan_run<Exclusive>(reducer, values + run, scan_radix, groups, runs);
    }
    if (run < end) cpu::scan_run<Exclusive>(reducer, values + run, end - run, groups, runs);
    groups = reducer.combine(groups, runs);
  }
  return groups;
}

/// The threads' common state in a part of a scan, which starts a section.
template <class Reducer, class Term, class Write>
struct ScanJob {
  using Value = typename Reducer::Value;

  Scan kind;
  const Reducer& reducer;
  const Term& shared_term;
  const Write& shared_write;
  Index begin;
  Index count;
  Index task_size;
  ScanCarry<Value> start;
  Value* sums;  ///< Of each tile.
  TaskStatus& status;

  /// Adds a tile to a running sum.
  void pass(ScanCarry<Value>& carry, Index tile) const {
    carry.tiles = reducer.combine(carry.tiles, sums[tile]);
    if ((tile + 1) % scan_section_tiles == 0 && (tile + 1) * scan_tile_size < count) {
      carry = {reducer.combine(carry.sections, carry.tiles), reducer.identity()};
    }
  }

  /// `buffers` holds two tasks, or one if no member gets more. Sets `end` if the last task is here.
  void work(Member member, Value* buffers, ScanCarry<Value>& end) const {
    const Private<Term> term = shared_term;
    const Private<Write> write = shared_write;
    const Index tasks = ceil_div(count, task_size);
    const Index task_tiles = task_size / scan_tile_size;
    const auto for_each_tile = [&](Index task, Value* values, const auto& step) {
      const Index stop = smaller(task * task_size + task_size, count);
      for (Index at = task * task_size; at < stop; at += scan_tile_size, values += scan_tile_size) {
        step(at / scan_tile_size, begin + at, values, smaller(stop - at, Index{scan_tile_size}));
      }
    };
    ScanCarry<Value> carry = start;
    Index passed = 0;  // The tasks in `carry`.
    Index held = -1;
    for (Index task = member.rank, turn = 0;;
         task = tasks > member.team_size ? status.take(member) : tasks, ++turn) {
      if (task < tasks) {
        for_each_tile(
            task, buffers + turn % 2 * task_size,
            [&](Index tile, Index first, Value* values, Index size) {
              cpu::simd_loop(size, [&](Index i) { values[i] = term(Indices<1>(first + i)); });
              sums[tile] = kind == Scan::exclusive
                               ? cpu::scan_tile<true>(reducer, values, static_cast<int>(size))
                               : cpu::scan_tile<false>(reducer, values, static_cast<int>(size));
            });
        status.publish(task);
      }
      if (held >= 0) {
        for (; passed < held; ++passed) {
          if (!status.wait_for(passed)) return;
          for (Index tile = 0; tile < task_tiles; ++tile) pass(carry, passed * task_tiles + tile);
        }
        for_each_tile(held, buffers + (turn - 1) % 2 * task_size,
                      [&](Index tile, Index first, const Value* values, Index size) {
                        const ScanCarry<Value> before = carry;
                        cpu::simd_loop(size, [&](Index i) {
                          write(Indices<1>(first + i), before.prefix(reducer, values[i]));
                        });
                        pass(carry, tile);
                      });
        if (++passed == tasks) end = carry;
      }
      if (task >= tasks) return;
      held = task;
    }
  }
};

/// Returns the total.
template <class Reducer, class Term, class Write>
typename Reducer::Value scan(const Backend& backend, const Box<1>& box, Scan kind,
                             const Reducer& reducer, const Term& term, const Write& write) {
  using Value = typename Reducer::Value;
  constexpr Index most_part_size = Index{1} << 30;  // Bounds the tiles' sums.
  constexpr Index least_term_nanoseconds = 2;
  constexpr Index buffer_tiles = (Index{256} << 10) / Index{scan_tile_size * sizeof(Value)};
  ScanCarry<Value> carry{reducer.identity(), reducer.identity()};

  for (Index done = 0; done < box.count; done += smaller(most_part_size, box.count - done)) {
    if (done > 0) carry = {reducer.combine(carry.sections, carry.tiles), reducer.identity()};
    const Index count = smaller(most_part_size, box.count - done);
    const Index tiles = ceil_div(count, scan_tile_size);
    // If it fits, each thread takes the share that other loops give it.
    const Index share = ceil_div(tiles, backend.threads());
    const Index task_size =
        scan_tile_size * (share <= buffer_tiles ? share : larger(buffer_tiles / 2, Index{1}));
    const Index tasks = ceil_div(count, task_size);
    const auto sums_bytes = static_cast<std::size_t>(tiles) * sizeof(Value);

    NearScratch<std::byte> memory(sums_bytes + static_cast<std::size_t>(tasks));
    std::byte* shared = memory.data();
    TaskStatus status(shared + sums_bytes, tasks);
    const ScanJob<Reducer, Term, Write> job{kind,
                                            reducer,
                                            term,
                                            write,
                                            box.begin[0] + done,
                                            count,
                                            task_size,
                                            carry,
                                            reinterpret_cast<Value*>(shared),
                                            status};
    cpu::run_coupled_team(
        tasks == 1 ? 1 : backend.threads(), count * least_term_nanoseconds, [&](Member member) {
          const Index values = tasks > member.team_size ? 2 * task_size : smaller(task_size, count);
          try {
            const Scratch<Value> buffers(values);
            cpu::run_clone(backend, [&] { job.work(member, buffers.data(), carry); });
          } catch (...) {
            status.abandon();
            throw;
          }
        });
  }
  return box.count == 0 ? reducer.identity() : reducer.combine(carry.sections, carry.tiles);
}

}  // namespace yoke::detail::cpu

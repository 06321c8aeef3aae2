#pragma once

// Hands a section's tasks to a team, in order and with no barrier, so that a slow thread only does
// fewer of them. A task waits for nothing but earlier tasks, which are therefore running:
//
// - for the same band and panel one level up, whose sums it goes on from;
// - if A is packed and shared, for its band to be in one of a ring of slots. The tasks of one band
//   and level make a step, and whichever of them arrive first share the packing.

#include "plan.hpp"

namespace yoke::detail::cpu {

struct GemmTask {
  Index chain;
  Index level;
  Index band;
  Index panel;
  Index slot;
  int part;  ///< Of the band's rows.
  int parts;
};

class GemmSchedule {
 public:
  /// The packing of a step is shared out in this many chunks of k.
  static constexpr int a_chunks = 16;

  static Index bytes_needed(const GemmPlan& plan);

  /// `memory` is aligned to a cache line.
  GemmSchedule(const GemmPlan& plan, void* memory);

  /// Runs one member's tasks. The functions must not throw.
  void work(Member member, FunctionRef<void(const GemmTask&, int chunk)> pack_a,
            FunctionRef<void(const GemmTask&)> multiply);

 private:
  struct Slot;

  GemmPlan plan_;
  Slot* slots_;
  Index* levels_done_;  // By lane.
  alignas(64) Index handed_out_ = 0;
};

}  // namespace yoke::detail::cpu

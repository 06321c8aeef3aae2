#include "schedule.hpp"

#include <algorithm>
#include <atomic>
#include <new>

#include "../spin.hpp"

namespace yoke::detail::cpu {
namespace {

/// How many lanes' progress is kept.
Index tracked_lanes(const GemmPlan& plan) {
  return plan.threads > 1 && plan.levels.parts > 1 ? plan.lanes() : 0;
}

}  // namespace

struct alignas(64) GemmSchedule::Slot {
  std::atomic<Index> step;  ///< Whose band it holds, or is to hold.
  std::atomic<Index> chunks_taken{0};
  std::atomic<Index> pieces_done{0};
  std::atomic<Index> parts_done{0};

  /// Returns once the slot holds the step's band.
  template <class Pack>
  void fill(Index for_step, const Pack& pack) {
    spin_until([&] { return step == for_step; });
    while (chunks_taken < a_chunks) {
      const Index chunk = chunks_taken++;
      if (chunk >= a_chunks) break;
      pack(static_cast<int>(chunk));
      ++pieces_done;
    }
    spin_until([&] { return pieces_done == a_chunks; });
  }

  /// The last reader passes the slot on.
  void leave(Index parts, Index all_parts, Index next_step) {
    if (parts_done.fetch_add(parts) + parts < all_parts) return;
    chunks_taken = pieces_done = parts_done = 0;
    step = next_step;
  }
};

Index GemmSchedule::bytes_needed(const GemmPlan& plan) {
  return plan.shared_slots() * Index{sizeof(Slot)} + tracked_lanes(plan) * Index{sizeof(Index)};
}

GemmSchedule::GemmSchedule(const GemmPlan& plan, void* memory)
    : plan_(plan),
      slots_(static_cast<Slot*>(memory)),
      levels_done_(reinterpret_cast<Index*>(slots_ + plan.shared_slots())) {
  for (Index slot = 0; slot < plan.shared_slots(); ++slot) new (slots_ + slot) Slot{slot};
  std::fill_n(levels_done_, tracked_lanes(plan), 0);
}

void GemmSchedule::work(Member member, FunctionRef<void(const GemmTask&, int)> pack_a,
                        FunctionRef<void(const GemmTask&)> multiply) {
  const Index lanes = plan_.lanes();
  const Index panels = plan_.panels.parts;
  const Index last_parts = plan_.last_parts;
  const bool tracked = tracked_lanes(plan_) > 0;
  // Only tasks of the last level are cut, since no other task waits for their sums.
  const Index cut = std::min(lanes, Index{plan_.threads});
  const Index whole = lanes * plan_.levels.parts - cut;
  const Index turns = whole + cut * last_parts;

  // A thread starts on the task of its rank, where its cache may still hold the operands.
  for (Index turn = member.rank; turn < turns;
       turn = member.team_size + std::atomic_ref(handed_out_)++) {
    const bool is_cut = turn >= whole;
    const Index number = is_cut ? whole + (turn - whole) / last_parts : turn;
    const Index step = number / panels;
    const Index lane = number % lanes;
    const GemmTask task{
        .chain = lane / panels / plan_.bands.parts,
        .level = number / lanes,
        .band = lane / panels % plan_.bands.parts,
        .panel = number % panels,
        .slot = plan_.shared_slots() > 0 ? step % plan_.shared_slots() : member.rank,
        .part = static_cast<int>(is_cut ? (turn - whole) % last_parts : 0),
        .parts = static_cast<int>(is_cut ? last_parts : 1)};

    if (plan_.shared_slots() > 0)
      slots_[task.slot].fill(step, [&](int chunk) { pack_a(task, chunk); });
    if (tracked) spin_until([&] { return std::atomic_ref(levels_done_[lane]) == task.level; });
    multiply(task);
    if (task.level + 1 < plan_.levels.parts && tracked) {
      std::atomic_ref(levels_done_[lane]).store(task.level + 1);
    }
    if (plan_.shared_slots() > 0) {
      slots_[task.slot].leave(last_parts / task.parts, panels * last_parts,
                              step + plan_.shared_slots());
    }
    if (turns <= member.team_size) return;
  }
}

}  // namespace yoke::detail::cpu

#include "yoke/cpu/pace.hpp"

#include <atomic>
#include <chrono>

namespace yoke::detail::cpu {
namespace {

using Clock = std::chrono::steady_clock;

/// No kernel does more points than this before a team would.
constexpr Index most_lone_points = Index{1} << 17;

/// A team's launch is timed once in so many, since the clock slows a short one.
constexpr std::uint32_t launches_per_look = 8;

/// What a member's share takes with no point in it: the clock, and lines from other cores.
constexpr float share_overhead_nanoseconds = 200;

/// A lone thread looks at the clock after this part of the work, in case the kernel has slowed.
constexpr Index trial_parts = 16;

float nanoseconds_since(Clock::time_point start) {
  return std::chrono::duration<float, std::nano>(Clock::now() - start).count();
}

void note(Pace& pace, float nanoseconds, Index points) {
  const float each = larger(nanoseconds, 1.0F) / static_cast<float>(points);
  std::atomic_ref(pace.nanoseconds_per_point).store(each, std::memory_order_relaxed);
}

bool is_due(Pace& pace) {
  const std::atomic_ref launches(pace.team_launches);
  const std::uint32_t number = launches.load(std::memory_order_relaxed);
  launches.store(number + 1, std::memory_order_relaxed);
  return number % launches_per_look == 0;
}

/// Shares out the items from `first` on.
void run_together(Pace* pace, int threads, Items items, Index first,
                  FunctionRef<void(Share)> work) {
  const auto member_work = [=](Member member) {
    const Share part = member.share(items.count - first, items.grain);
    const Share share{first + part.begin, first + part.end};
    if (pace == nullptr || member.rank != 0 || share.size() == 0) return work(share);
    const Clock::time_point start = Clock::now();
    work(share);
    note(*pace, nanoseconds_since(start) - share_overhead_nanoseconds,
         share.size() * items.points_each);
  };
  run_team(threads, member_work);
}

/// Returns how many items it did.
Index start_alone(Pace& pace, float patience, Items items, FunctionRef<void(Share)> work) {
  Index done = even_share(0, trial_parts, items.count, items.grain).end;
  run_team(1, [&](Member) {
    const Clock::time_point start = Clock::now();
    work({0, done});
    if (done < items.count && nanoseconds_since(start) < patience / 2) {
      work({done, items.count});
      done = items.count;
    }
    note(pace, nanoseconds_since(start), done * items.points_each);
  });
  return done;
}

}  // namespace

void run_paced(Pace& pace, int threads, Items items, FunctionRef<void(Share)> work) {
  if (threads == 1 || items.count == 1) return run_together(nullptr, 1, items, 0, work);
  if (items.count > most_lone_points / items.points_each) {
    return run_together(nullptr, threads, items, 0, work);
  }
  const auto patience = static_cast<float>(least_shared_nanoseconds(threads));
  const float each = std::atomic_ref(pace.nanoseconds_per_point).load(std::memory_order_relaxed);
  if (each == 0 || each * static_cast<float>(items.count * items.points_each) >= patience) {
    return run_together(is_due(pace) ? &pace : nullptr, threads, items, 0, work);
  }
  const Index done = start_alone(pace, patience, items, work);
  if (done < items.count) run_together(&pace, threads, items, done, work);
}

}  // namespace yoke::detail::cpu

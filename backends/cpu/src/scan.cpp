#include "yoke/cpu/scan.hpp"

#include <algorithm>
#include <atomic>

#include "race_hints.hpp"
#include "spin.hpp"

namespace yoke::detail::cpu {
namespace {

constexpr std::byte pending{0};
constexpr std::byte published{1};

}  // namespace

TaskStatus::TaskStatus(std::byte* flags, Index tasks) : flags_(flags) {
  std::fill_n(flags, tasks, pending);
}

Index TaskStatus::take(Member member) {
  return member.team_size + std::atomic_ref(handed_out_).fetch_add(1, std::memory_order_relaxed);
}

void TaskStatus::publish(Index task) {
  hint_release(flags_ + task);
  std::atomic_ref(flags_[task]).store(published, std::memory_order_release);
}

bool TaskStatus::wait_for(Index task) const {
  const auto is_published = [&] { return std::atomic_ref(flags_[task]) == published; };
  spin_until([&] { return is_published() || std::atomic_ref(abandoned_); });
  const bool arrived = is_published();
  hint_acquire(flags_ + task);
  return arrived;
}

void TaskStatus::abandon() { std::atomic_ref(abandoned_).store(true); }

}  // namespace yoke::detail::cpu

#include "contention.hpp"

#include <algorithm>

namespace yoke::detail::cpu {
namespace {

using namespace std::chrono_literals;
using Duration = Contention::Duration;

/// Two or three time slices.
constexpr Duration most_debt = 8ms;

/// A team that has served well is forgiven this much, such as a hypervisor's pause.
constexpr Duration most_credit = 100ms;

/// Trying the team again costs a stall, and its threads then spin for up to 20 ms.
constexpr Duration least_pause = 200ms;
constexpr Duration most_pause = 1600ms;

/// A longer stall is no time slice, and will not repeat.
constexpr Duration most_stall = 20ms;

}  // namespace

void Contention::note(Clock::time_point now, Duration late, Duration saved) {
  debt_ = std::max(debt_ + (late < least_stall ? Duration{} : late) - saved, -most_credit);
  if (debt_ <= most_debt) return;
  const bool again = now < alone_until_ + pause_;
  pause_ = again ? std::min(2 * pause_, most_pause) : least_pause;
  alone_until_ = now + pause_;
  stall_ = std::min(late, most_stall);
  debt_ = most_debt / 2;
}

}  // namespace yoke::detail::cpu

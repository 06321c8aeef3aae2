#include "contention.hpp"

#include <algorithm>
#include <fstream>
#include <string>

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

/// Fewer are a mishap, such as the start of the threads.
constexpr int least_stalls = 3;

/// Busy cores stall a team several times within this.
constexpr Duration watch_length = 30ms;

/// Between two timed calls.
constexpr int calm_skips = 6;

/// How soon a pause ends after the machine has gone quiet.
constexpr Duration look_interval = 2ms;

}  // namespace

void Contention::note_length(Clock::time_point now, Duration length) {
  if (length >= least_stall) watch_until_ = now + watch_length;
  if (!watches(now) && stall_ == Duration{}) skips_ = calm_skips;
}

void Contention::note(Clock::time_point now, Duration late, Duration saved) {
  const bool stalled = late >= least_stall;
  debt_ = std::max(debt_ + (stalled ? late : Duration{}) - saved, -most_credit);
  stalls_ = debt_ > Duration{} ? std::min(stalls_ + stalled, least_stalls) : 0;
  if (!stalled || debt_ <= most_debt || stalls_ < least_stalls) return;
  const bool again = now < alone_until_ + pause_;
  pause_ = again ? std::min(2 * pause_, most_pause) : least_pause;
  alone_until_ = now + pause_;
  stall_ = std::min(late, most_stall);
  debt_ = most_debt / 2;
}

void Contention::look(Clock::time_point now) {
  next_look_ = now + look_interval;
  if (now < alone_until_ && others_run_()) return;
  stall_ = {};
  watch_until_ = now + watch_length;
}

bool other_threads_run() {
  std::string average;
  int running = 0;
  std::ifstream("/proc/loadavg") >> average >> average >> average >> running;
  return running != 1;
}

}  // namespace yoke::detail::cpu

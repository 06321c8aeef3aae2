#include "crossover.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <utility>

namespace test {
namespace {

using yoke::detail::cpu::Crossover;

/// A machine's nanoseconds for a pass. The first calls after a change of way take longer.
struct PassTimes {
  float alone;
  float shared;
  float waking = 20'000;
};

/// The mean time of `calls` calls, and how many of them were shared.
std::pair<double, int> run_passes(Crossover& crossover, PassTimes times, int calls) {
  double total = 0;
  int shared = 0;
  bool last_way = crossover.shares();
  for (int call = 0; call < calls; ++call) {
    const bool shares = crossover.shares();
    float taken = shares ? times.shared : times.alone;
    if (std::exchange(last_way, shares) != shares) taken += shares ? times.waking : 3 * times.alone;
    crossover.is_timed() ? crossover.note(taken, 1 << 18) : crossover.skip();
    total += taken;
    shared += shares ? 1 : 0;
  }
  return {total / calls, shared};
}

TEST_CASE("a pass finds the quicker of one thread and all, whichever it starts with") {
  for (const bool guess : {false, true}) {
    for (const PassTimes times :
         {PassTimes{2000, 9000}, {9000, 2000}, {4000, 5000}, {5000, 4000}}) {
      Crossover crossover(guess);
      CHECK(run_passes(crossover, times, 100'000).first <
            1.03 * std::min(times.alone, times.shared));
    }
  }
}

TEST_CASE("a pass follows a change in the machine") {
  Crossover crossover;
  CHECK(run_passes(crossover, {3000, 6000}, 20'000).second < 200);
  CHECK(run_passes(crossover, {12'000, 6000}, 20'000).second > 17'000);
}

TEST_CASE("a team that is very slow to wake is seldom tried") {
  Crossover crossover;
  CHECK(run_passes(crossover, {3000, 6000, 8e6}, 2'000'000).first < 1.02 * 3000);
}

TEST_CASE("no team is woken for a pass that is rare, or shorter than any team") {
  Crossover rare;
  CHECK(run_passes(rare, {9000, 2000}, 30).second == 0);
  Crossover brief;
  CHECK(run_passes(brief, {800, 2000}, 10'000).second == 0);
}

}  // namespace
}  // namespace test

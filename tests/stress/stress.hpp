#pragma once

#include <string>

#include "support/support.hpp"
#include "yoke/core/message.hpp"

namespace test {

inline Index setting(const char* name) {
  const std::string text(yoke::detail::environment(name));
  return text.empty() ? 1 : std::stoll(text);
}

/// YOKE_STRESS_SCALE lengthens a run, and YOKE_STRESS_SEED moves it on to other programs.
inline Index scaled(Index rounds) { return rounds * setting("YOKE_STRESS_SCALE"); }
inline Index first_seed() { return setting("YOKE_STRESS_SEED") << 32; }

/// Runs the random program of a seed on `exec` and more queues, and returns every value that it
/// saw.
std::vector<double> run_random_program(const ExecutionSpace& exec, Index seed, int queues);

}  // namespace test

#pragma once

#include <chrono>

namespace yoke::detail {

/// How long `work()` takes, by the host's clock.
template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace yoke::detail

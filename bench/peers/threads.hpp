#pragma once

namespace yoke::bench {

/// Returns once no other thread of this process is running, or after two seconds. A library's idle
/// threads spin for a while before they sleep, and would slow whoever is timed next.
void wait_for_idle_threads();

/// While it lives, a peer may change OpenMP's default thread count, which is also yoke's.
class KeptThreadCount {
 public:
  KeptThreadCount();
  KeptThreadCount(const KeptThreadCount&) = delete;
  KeptThreadCount& operator=(const KeptThreadCount&) = delete;
  ~KeptThreadCount();

 private:
  int threads_;
};

}  // namespace yoke::bench

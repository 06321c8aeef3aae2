#pragma once

#include <sched.h>

#include <algorithm>
#include <vector>

namespace yoke::detail::mpi {

/// What one rank asks of its machine.
struct Claim {
  enum class Want { nothing, gpu, cores };

  Want want;
  cpu_set_t cores;  ///< That it may run on.
};

/// The GPU, of so many, for one of a machine's ranks.
inline int gpu_for(const std::vector<Claim>& claims, int me, int gpus) {
  const auto before = std::count_if(claims.begin(), claims.begin() + me, [](const Claim& claim) {
    return claim.want == Claim::Want::gpu;
  });
  return static_cast<int>(before % gpus);
}

/// The threads for one that would take so many if it were alone.
inline int threads_for(const std::vector<Claim>& claims, int me, int alone) {
  const auto sharers = std::count_if(claims.begin(), claims.end(), [&](const Claim& claim) {
    cpu_set_t common;
    CPU_AND(&common, &claim.cores, &claims[me].cores);
    return claim.want == Claim::Want::cores && CPU_COUNT(&common) > 0;
  });
  return std::max(alone / std::max(static_cast<int>(sharers), 1), 1);
}

}  // namespace yoke::detail::mpi

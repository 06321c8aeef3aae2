#pragma once

#include <memory>
#include <optional>

#include "yoke/core/backend.hpp"

namespace yoke::detail::cpu {

/// OpenMP ends the process when it cannot start a thread, so a wild count is refused first.
inline constexpr int most_threads = 1024;

/// OMP_NUM_THREADS if it is set, else what both the affinity mask and the cgroup's quota allow.
int default_threads();

std::shared_ptr<Backend> make_backend(std::optional<int> threads);

}  // namespace yoke::detail::cpu

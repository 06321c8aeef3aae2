#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "yoke/core/backend.hpp"

namespace yoke::detail::cpu {

/// A count beyond this is taken for a mistake.
inline constexpr int most_threads = 1024;

/// OMP_NUM_THREADS if it is set, else what both the affinity mask and the cgroup's quota allow.
int default_threads();

/// The numbers of the CPUs that this process may run on, even if OpenMP has bound this thread to
/// one.
std::vector<int> allowed_cpus();

std::shared_ptr<Backend> make_backend(std::optional<int> threads);

}  // namespace yoke::detail::cpu

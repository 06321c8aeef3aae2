#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>

#include "yoke/backends/sim_options.hpp"
#include "yoke/core/fork.hpp"

namespace yoke::detail::sim {

/// A pretend GPU.
struct Gpu {
  SimOptions options;
  std::int16_t number = 0;
  std::size_t held_bytes = 0;  ///< Of device and unified memory.
  std::size_t pinned_bytes = 0;
  Index allocations = 0;
  std::string fault;  ///< What broke it, if anything has.
};

/// One lock guards every pretend GPU, with its queues and memory, and is held while work runs.
/// It is recursive, since the handler of a kernel's page fault takes it too.
[[nodiscard]] std::unique_lock<ForkSafe<std::recursive_mutex>> lock_all();

/// From YOKE_SIM_SEED and its like. Throws for a malformed value.
SimOptions options_from_environment();

}  // namespace yoke::detail::sim

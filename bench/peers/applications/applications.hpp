#pragma once

// Kernels like those of simulation codes, each in yoke, in OpenMP and in CUDA. A case's shape is a
// mesh. Those that work on particles or on flat arrays have as many as that has points.

#include "../peer.hpp"

namespace yoke::bench {

inline constexpr Family application_family{3, 3, false, {128, 256, 128, 128}};

/// The names of the kernels that g++ builds end with this.
inline constexpr std::string_view host_suffix = "_host";

/// Their file is built as any kernel file is, and once more HOST_ONLY.
std::vector<Operation> application_operations();
std::vector<Operation> host_application_operations();

/// Kernels that each show one cost of the launchers. Their peer is another yoke kernel or a twin.
std::vector<Operation> probe_operations();

/// The twins.
std::function<void()> bind_openmp_application(const Case& what, const Stage& stage);
std::function<void()> bind_cuda_application(const Case& what, const Stage& stage);

/// The yoke kernel or the plain loop that a probe faces.
Peer probe_peer();

}  // namespace yoke::bench

#pragma once

#include <memory>

#include "yoke/backends/sim_options.hpp"
#include "yoke/core/backend.hpp"

namespace yoke::detail::sim {

/// A new queue on the pretend GPU that the environment describes.
std::shared_ptr<Backend> make_backend();

/// The first queue of a new pretend GPU.
std::shared_ptr<Backend> make_backend(const SimOptions& options);

}  // namespace yoke::detail::sim

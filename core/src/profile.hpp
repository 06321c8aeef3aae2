#pragma once

#include <cstddef>
#include <memory>

#include "yoke/core/backend.hpp"

namespace yoke::detail {

/// Whether YOKE_PROFILE asks for a table at exit.
bool profiling();

/// Counts one call, which runs between two timed markers. It does not wait for them.
void add_to_profile(const Backend& backend, const char* label, std::size_t bytes,
                    std::shared_ptr<Marker> start, std::shared_ptr<Marker> end);

}  // namespace yoke::detail

#pragma once

#include <cstddef>
#include <memory>

#include "yoke/core/activity.hpp"

namespace yoke::detail {

/// Counts one call in this thread's regions, which runs between two timed markers. It does not wait
/// for them.
void add_to_profile(const Backend& backend, const char* label, std::size_t bytes,
                    const KernelFacts& facts, std::shared_ptr<Marker> start,
                    std::shared_ptr<Marker> end);

}  // namespace yoke::detail

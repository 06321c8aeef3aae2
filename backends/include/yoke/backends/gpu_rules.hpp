#pragma once

// What `cuda` and `sim` refuse alike, and in the same words.

#include <cstddef>

#include "yoke/core/activity.hpp"
#include "yoke/core/backend.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail {

inline const char* host_obstacle(Use use) {
  if (use == Use::copy) return nullptr;
  return "which a GPU kernel cannot reach; copy it into a device, pinned or unified Array first";
}

inline constexpr const char* other_gpu_obstacle =
    "but on another GPU; copy it across through a pinned Array";

inline constexpr const char* broken_gpu_note =
    "A kernel broke the GPU for the rest of the process; the CPU still works";

/// Throws if the current kernel's blocks ask for too much.
inline void check_scratch_limit(const Backend& queue, std::size_t bytes, std::size_t limit) {
  if (bytes <= limit) return;
  fail(Activity::current(), " on ", queue.name(), ": a block asks for ", bytes_text(bytes),
       " of scratch, but this GPU allows ", bytes_text(limit), "; use smaller tiles");
}

}  // namespace yoke::detail

#pragma once

#include <cstdint>

namespace yoke {

/// Where elements live. On `serial` and `cpu` an Array gets `host` memory whichever is asked for.
enum class MemorySpace : std::uint8_t {
  host,     ///< Ordinary pageable memory, which a GPU kernel cannot reach.
  pinned,   ///< Page-locked host memory, which both sides reach.
  unified,  ///< Managed memory, which migrates to the side that touches it.
  device,   ///< A GPU's own memory, which the host cannot reach.
};

/// "host", "pinned", "unified" or "device".
const char* to_string(MemorySpace space);

namespace detail {

/// A memory space and, for memory that yoke allocated on a GPU, which GPU.
struct Location {
  static constexpr std::int16_t unknown_device = -1;
  static constexpr std::int16_t block_scratch = -2;  ///< Of the block that runs, wherever that is.
  static constexpr std::int16_t first_pretend_device = 1024;

  MemorySpace space = MemorySpace::host;
  std::int16_t device = unknown_device;
};

}  // namespace detail
}  // namespace yoke

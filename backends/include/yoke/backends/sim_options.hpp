#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "yoke/core/config.hpp"

namespace yoke {

/// What a pretend GPU is like.
struct SimOptions {
  /// Picks the order of indices, blocks and items.
  std::uint64_t seed = 1;

  /// Device and unified memory together. 0 stands for half of the machine's RAM.
  std::size_t memory_bytes = 0;

  /// The most scratch of a block. The default is that of an H100.
  std::size_t scratch_bytes = std::size_t{227} << 10;

  /// The allocation with this number, counted from 1, runs out of memory. Host memory is not
  /// counted.
  Index failing_allocation = 0;

  /// The first kernel or operation with this label faults, which breaks the GPU.
  // NOLINTNEXTLINE(readability-redundant-member-init): g++ else warns when a list omits it.
  std::string failing_kernel = {};

  bool operator==(const SimOptions&) const = default;
};

}  // namespace yoke

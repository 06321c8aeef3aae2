#pragma once

#include "yoke/core/execution_space.hpp"

namespace yoke::bench {

/// The most that a processor was seen to do, in loops that do nothing else.
struct Ceilings {
  double bytes_per_second;  ///< From main memory. Data in a cache can beat it.
  double float_flops;
  double double_flops;
};

/// For `serial`, the ceilings of one CPU thread. It takes at most `most_bytes` of memory.
Ceilings measure_ceilings(const ExecutionSpace& exec,
                          std::size_t most_bytes = std::size_t{1} << 30);

}  // namespace yoke::bench

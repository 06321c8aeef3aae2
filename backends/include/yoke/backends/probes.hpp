#pragma once

#include "yoke/core/backend.hpp"
#include "yoke/core/config.hpp"

namespace yoke::detail {

/// What a memory probe does with each element. Which is quickest depends on the machine.
enum class Traffic {
  read,
  write,
  update,               ///< Reads it, and writes it back.
  update_in_one_stream  ///< The same, where a CPU's thread else follows several streams at once.
};

/// Kernels that measure a processor's ceilings, for the roofline.
struct Probes {
  /// Queues one pass over `count` doubles, a multiple of 2^16.
  void (*memory)(Backend&, double* data, Index count, Traffic traffic);

  /// Each queues a few milliseconds of the fastest arithmetic that `gemm` may use, on registers
  /// alone, and returns the number of operations.
  double (*float_arithmetic)(Backend&);
  double (*double_arithmetic)(Backend&);
};

}  // namespace yoke::detail

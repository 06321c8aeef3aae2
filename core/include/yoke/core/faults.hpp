#pragma once

// Bad input that only a kernel can see, such as an index that is out of range. On the CPU the
// kernel throws. A GPU's kernel leaves a report and goes on, so the GPU stays usable, and its queue
// throws at the next wait.

#include <string>
#include <string_view>

#include "yoke/core/config.hpp"

namespace yoke::detail {

struct Fault {
  std::string (*describe)(const Fault&);  ///< Null for a failed YOKE_ASSERT.
  const char* label;                      ///< Lasts as long as the process.
  Index values[3];                        ///< `describe` knows what they mean.
};

/// A queue's first fault since its last wait, in memory that the host can read.
struct FaultReport {
  enum State : unsigned { empty, claimed, written };

  unsigned state;
  Fault fault;
  char assertion[2048];  ///< The start of its text.
};

/// Throws if there is no report.
[[gnu::cold]] void raise_on_host(FaultReport* report, const Fault& fault);

/// Leaves a failed YOKE_ASSERT as a GPU would.
void report_assertion(FaultReport& report, const char* label, const char* text);

/// Throws the report's fault, if it has one, and empties it.
void throw_reported(FaultReport& report);

/// A copy of a label that is never freed. There is one for each text.
const char* lasting_label(std::string_view label);

/// What a kernel captures in order to raise one kind of fault.
struct FaultSink {
  FaultReport* report;  ///< The queue's. Null on `serial` and `cpu`.
  std::string (*describe)(const Fault&);
  const char* label;

  /// It may return, so the kernel must go on safely.
  YOKE_FUNCTION void raise(Index first, Index second, Index third = 0) const {
    const Fault fault{describe, label, {first, second, third}};
#ifdef YOKE_DETAIL_GPU_PASS
    gpu::report_fault(report, fault);
#else
    raise_on_host(report, fault);
#endif
  }
};

}  // namespace yoke::detail

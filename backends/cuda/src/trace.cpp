// NVTX is a header that does nothing until a tool such as Nsight Systems attaches to it.

#include <nvtx3/nvToolsExt.h>

#include "yoke/core/activity.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail {

bool tracing() { return !environment("NVTX_INJECTION64_PATH").empty(); }
void push_trace_range(const char* label) { nvtxRangePushA(label); }
void pop_trace_range() { nvtxRangePop(); }

}  // namespace yoke::detail

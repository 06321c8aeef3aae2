#pragma once

#include <cuda.h>

namespace yoke::detail::cuda {

/// The driver's calls that read and set a thread's context. All are null if there is no driver.
struct ContextCalls {
  CUresult (*get_current)(CUcontext*);
  CUresult (*set_current)(CUcontext);
  CUresult (*get_device)(CUdevice*);
  CUresult (*retain_primary)(CUcontext*, CUdevice);
};

/// The runtime must have loaded the driver.
const ContextCalls& context_calls();

}  // namespace yoke::detail::cuda

#include "contexts.hpp"

#include <dlfcn.h>

#include "yoke/core/fork.hpp"

namespace yoke::detail::cuda {

const ContextCalls& context_calls() {
  return once([] {
    ContextCalls calls{};
    // The handle keeps the driver loaded for a global Array, which may outlive the runtime.
    void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (driver == nullptr) return calls;
    const auto find = [&]<class Call>(Call& call, const char* name) {
      call = reinterpret_cast<Call>(dlsym(driver, name));
    };
    find(calls.get_current, "cuCtxGetCurrent");
    find(calls.set_current, "cuCtxSetCurrent");
    find(calls.get_device, "cuCtxGetDevice");
    find(calls.retain_primary, "cuDevicePrimaryCtxRetain");
    return calls;
  });
}

}  // namespace yoke::detail::cuda

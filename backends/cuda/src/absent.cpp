// The whole backend, in a build without CUDA.

#include "yoke/backends/compressed_rows.hpp"
#include "yoke/backends/machine.hpp"
#include "yoke/core/activity.hpp"
#include "yoke/core/message.hpp"
#include "yoke/cuda/backend.hpp"
#include "yoke/cuda/gemm_kernels.hpp"

namespace yoke {

GpuList gpu_info() {
  return {{},
          "yoke was built without CUDA (install the toolkit and configure with -DYOKE_CUDA=ON)"};
}

bool detail::tracing() { return false; }
void detail::push_trace_range(const char*) {}
void detail::pop_trace_range() {}

namespace detail::cuda {

std::shared_ptr<Backend> make_backend(std::optional<int>) {
  fail<NoGpu>("cuda: no GPU: ", gpu_info().why_none);
}

std::shared_ptr<Backend> adopt(CUstream_st*) { return make_backend(std::nullopt); }

CUstream_st* stream_of(Backend&) { return nullptr; }
int ordinal_of(Backend&) { return 0; }
void hold_stream(Backend&, CUstream_st*) {}
void wait_for_device(int) noexcept {}

template <class T, class I>
void multiply_rows(Backend&, const CsrProduct<T, I>&) {}

#define YOKE_ROWS(T, I) template void multiply_rows(Backend&, const CsrProduct<T, I>&);
YOKE_DETAIL_FOR_EACH_CSR(YOKE_ROWS)

GemmKernels gemm_kernels_of(Backend&) { return {"", ""}; }

}  // namespace detail::cuda
}  // namespace yoke

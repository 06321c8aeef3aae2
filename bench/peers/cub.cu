#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "gpu_peers.hpp"

namespace yoke::bench {
namespace {

/// `call(workspace, bytes)` follows CUB's rule: with no workspace it only sets `bytes`.
template <class Call>
std::function<void()> with_workspace(const Stage& stage, Call call) {
  std::size_t bytes = 0;
  check_cuda(call(nullptr, bytes));
  const auto workspace = std::make_shared<Array<std::byte>>(stage.exec(), Extents<1>(bytes));
  return [=]() mutable { check_cuda(call(workspace->data(), bytes)); };
}

template <class T>
std::function<void()> bind(const Case& what, const Stage& stage) {
  const std::string_view name = what.operation->name;
  if (name != "scan" && name != "reduce" && name != "reduce_3d") return {};
  const int n = blas_sides({elements(what.shape)})[0];  // 32-bit offsets are CUB's fastest.
  const T* x = stage.data<T>(0);
  T* y = stage.data<T>(1);
  cudaStream_t stream = cuda_stream(stage.exec());
  return with_workspace(stage, [=](void* workspace, std::size_t& bytes) {
    return name == "scan" ? cub::DeviceScan::InclusiveSum(workspace, bytes, x, y, n, stream)
                          : cub::DeviceReduce::Sum(workspace, bytes, x, y, n, stream);
  });
}

}  // namespace

Peer cub_peer() { return {"CUB", either_type(bind<float>, bind<double>)}; }

}  // namespace yoke::bench

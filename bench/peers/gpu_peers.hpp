#pragma once

#include <cuda_runtime_api.h>

#include "peer.hpp"
#include "yoke/core/message.hpp"

namespace yoke::bench {

inline void check_cuda(cudaError_t status) {
  if (status != cudaSuccess) {
    detail::fail("a peer's CUDA call failed: ", cudaGetErrorString(status));
  }
}

/// `call(workspace, bytes)` follows CUB's rule: with no workspace it only sets `bytes`.
template <class Call>
std::function<void()> with_workspace(const Stage& stage, const Call& call) {
  std::size_t bytes = 0;
  check_cuda(call(nullptr, bytes));
  const auto workspace = std::make_shared<Array<std::byte>>(stage.exec(), Extents<1>(bytes));
  return [=]() mutable { check_cuda(call(workspace->data(), bytes)); };
}

/// CUB's part in the particles' operations.
std::function<void()> bind_cub_sorts(const Case& what, const Stage& stage);

Peer cub_peer();
Peer curand_peer(const ExecutionSpace& exec);
Peer plain_cuda_peer();

/// One for each of its algorithms. The first also has CG, with cuBLAS for the vectors.
std::vector<Peer> cusparse_peers(const ExecutionSpace& exec);

}  // namespace yoke::bench

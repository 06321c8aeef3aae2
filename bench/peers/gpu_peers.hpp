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

Peer cub_peer();
Peer plain_cuda_peer();

}  // namespace yoke::bench

#pragma once

// Stages in shared memory that producers fill and consumers empty, in turn. Each stage has a
// barrier for either event. Every thread follows the ring with a copy of its own.

#include <cstddef>

#include "hopper/ptx.cuh"

namespace yoke::detail::cuda {

/// Takes the start of dynamic shared memory: the stages, `ExtraBytes`, and the barriers.
template <int Stages, int StageBytes, int ExtraBytes = 0>
class Ring {
  static constexpr int barriers = Stages * StageBytes + ExtraBytes;

 public:
  static constexpr std::size_t bytes = barriers + Stages * 16;

  /// One thread calls it, before a barrier of the block or the cluster.
  __device__ static void make(int fillers, int emptiers) {
    for (Ring ring; ring.parity_ == 0; ring.advance()) {
      make_barrier(ring.filled(), fillers);
      make_barrier(ring.emptied(), emptiers);
    }
    publish_barriers();
  }

  __device__ static std::byte* extra() { return dynamic_shared() + Stages * StageBytes; }

  __device__ std::byte* stage() const { return dynamic_shared() + stage_ * StageBytes; }
  __device__ SharedAddress address() const { return start() + stage_ * StageBytes; }
  __device__ SharedAddress filled() const { return start() + barriers + stage_ * 16; }
  __device__ SharedAddress emptied() const { return filled() + 8; }

  __device__ void await_filled() const { await_phase(filled(), parity_); }
  __device__ void await_emptied() const { await_phase(emptied(), parity_ ^ 1); }

  __device__ void advance() {
    if (++stage_ < Stages) return;
    stage_ = 0;
    parity_ ^= 1;
  }

 private:
  __device__ static SharedAddress start() { return shared_address(dynamic_shared()); }

  unsigned stage_ = 0;
  unsigned parity_ = 0;
};

}  // namespace yoke::detail::cuda

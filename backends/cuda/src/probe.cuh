#pragma once

#include "yoke/cuda/launch.cuh"

namespace yoke::detail::cuda {

inline constexpr int probe_threads = 256;

/// Makes the compiler compute `value`. `never` is null, which it cannot know.
template <class T>
__device__ void keep(T value, T* never) {
  if (value == T{12345} && never != nullptr) *never = value;
}

/// Queues an arithmetic probe that fills the GPU, and returns the number of its threads.
template <class T>
double run_probe(Queue& queue, void (*kernel)(T, T*)) {
  constexpr Index blocks_per_multiprocessor = 8;
  const Index blocks = blocks_per_multiprocessor * queue.multiprocessors();
  launch(queue, kernel, linear_shape(blocks, probe_threads), T{0.7F}, nullptr);
  return static_cast<double>(blocks * probe_threads);
}

}  // namespace yoke::detail::cuda

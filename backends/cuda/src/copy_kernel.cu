#include "kernels.hpp"
#include "yoke/cuda/launch.cuh"

namespace yoke::detail::cuda {
namespace {

constexpr int threads = 256;
constexpr int words_per_thread = 4;

template <class W>
__global__ void __launch_bounds__(threads)
    copy_kernel(const __grid_constant__ CopyJob job, Index begin, Index end) {
  const Index first = begin + Index{blockIdx.x} * (threads * words_per_thread) + threadIdx.x;
  W words[words_per_thread];
  Index places[words_per_thread];
#pragma unroll
  for (int i = 0; i < words_per_thread; ++i) {
    const Index position = first + i * threads;
    if (position >= end) break;
    const LoopNest<2>::Offsets offsets = job.nest.offsets(position);
    words[i] = reinterpret_cast<const W*>(job.from)[offsets.of[0] + job.shift.of[0]];
    places[i] = offsets.of[1] + job.shift.of[1];
  }
#pragma unroll
  for (int i = 0; i < words_per_thread; ++i) {
    if (first + i * threads < end) reinterpret_cast<W*>(job.to)[places[i]] = words[i];
  }
}

__global__ void store_kernel(const __grid_constant__ StoreJob job) {
  job.to[threadIdx.x] = job.bytes[threadIdx.x];
}

/// An integer type of the same size, which nvcc moves in one instruction.
template <class W>
using Machine = std::conditional_t<
    sizeof(W) == 16, uint4,
    std::conditional_t<
        sizeof(W) == 8, uint2,
        std::conditional_t<sizeof(W) == 4, unsigned,
                           std::conditional_t<sizeof(W) == 2, unsigned short, unsigned char>>>>;

}  // namespace

void execute(Backend& backend, const StoreJob& job) {
  launch(queue_of(backend), store_kernel, linear_shape(1, job.count), job);
}

void copy_with_kernel(Queue& queue, const CopyJob& job, Index begin, Index end) {
  with_word(job, [&]<class W>(W) {
    launch(queue, copy_kernel<Machine<W>>,
           linear_shape(ceil_div(end - begin, Index{threads} * words_per_thread), threads), job,
           begin, end);
  });
}

}  // namespace yoke::detail::cuda

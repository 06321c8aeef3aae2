// The application kernels in plain CUDA: a thread for each point, and restrict pointers.

#include <cub/block/block_reduce.cuh>

#include "../gpu_peers.hpp"
#include "bind_twins.hpp"

namespace yoke::bench {
namespace {

constexpr int threads_per_block = 256;

template <auto Point, class... Arguments>
__global__ void line_kernel(int count, Parameter<Arguments>... arguments) {
  const auto i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < count) Point(i, arguments...);
}

template <auto Point, class... Arguments>
__global__ void block_kernel(Block3 of, Parameter<Arguments>... arguments) {
  const auto k = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const auto j = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
  const auto i = static_cast<int>(blockIdx.z * blockDim.z + threadIdx.z);
  if (i < of.l && j < of.m && k < of.n) {
    Point(of.first + i, of.first + j, of.first + k, arguments...);
  }
}

/// A block takes a few rows. The values are positive, so their bits are in their order.
template <auto Point, class T, class... Arguments>
__global__ void greatest_kernel(Block3 of, T* result, Parameter<Arguments>... arguments) {
  using Reduce = cub::BlockReduce<T, 32, cub::BLOCK_REDUCE_WARP_REDUCTIONS, threads_per_block / 32>;
  __shared__ typename Reduce::TempStorage storage;
  const auto i = static_cast<int>(blockIdx.y);
  const auto j = static_cast<int>(blockIdx.x * blockDim.y + threadIdx.y);
  T most = 0;
  for (auto k = static_cast<int>(threadIdx.x); j < of.m && k < of.n; k += 32) {
    most = ::fmax(most, Point(of.first + i, of.first + j, of.first + k, arguments...));
  }
  most = Reduce(storage).Reduce(most, [](T a, T b) { return ::fmax(a, b); });
  if (threadIdx.x != 0 || threadIdx.y != 0) return;
  using Word = detail::AtomicWord<T>;
  atomicMax(reinterpret_cast<Word*>(result), detail::same_bytes<Word>(most));
}

unsigned blocks(int count, unsigned threads) { return (count + threads - 1) / threads; }

struct Loops {
  cudaStream_t stream;

  template <auto Point, class... Arguments>
  std::function<void()> line(int count, Arguments... arguments) const {
    return [=, on = stream] {
      line_kernel<Point, Arguments...>
          <<<blocks(count, threads_per_block), threads_per_block, 0, on>>>(count, arguments...);
    };
  }

  template <auto Point, class... Arguments>
  std::function<void()> block(Block3 of, Arguments... arguments) const {
    const auto x = static_cast<unsigned>(std::min<Index>(detail::power_of_two_above(of.n), 64));
    const auto y = static_cast<unsigned>(
        std::min<Index>(detail::power_of_two_above(of.m), threads_per_block / x));
    const dim3 threads(x, y, std::min(threads_per_block / x / y, 64U));
    const dim3 grid(blocks(of.n, x), blocks(of.m, y), blocks(of.l, threads.z));
    return [=, on = stream] {
      block_kernel<Point, Arguments...><<<grid, threads, 0, on>>>(of, arguments...);
    };
  }

  template <auto Point, class T, class... Arguments>
  std::function<void()> greatest(Block3 of, T* result, Arguments... arguments) const {
    const dim3 threads(32, threads_per_block / 32);
    const dim3 grid(blocks(of.m, threads.y), of.l);
    return [=, on = stream] {
      check_cuda(cudaMemsetAsync(result, 0, sizeof(T), on));
      greatest_kernel<Point, T, Arguments...><<<grid, threads, 0, on>>>(of, result, arguments...);
    };
  }
};

template <class T>
std::function<void()> bind(const Case& what, const Stage& stage) {
  return bind_twin<T>(Loops{cuda_stream(stage.exec())}, what, stage);
}

}  // namespace

std::function<void()> bind_cuda_application(const Case& what, const Stage& stage) {
  return either_type(bind<float>, bind<double>)(what, stage);
}

}  // namespace yoke::bench

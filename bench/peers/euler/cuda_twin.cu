// The Euler solver in plain CUDA. Threads are numbered through a block's points, so rows of any
// length fill the warps.

#include <cub/block/block_reduce.cuh>

#include "../gpu_peers.hpp"
#include "twin.hpp"

namespace yoke::bench {
namespace {

constexpr int threads_per_block = 128;

template <auto Point, class... Arguments>
__global__ void each_kernel(Blocks of, Parameter<Arguments>... arguments) {
  const unsigned number = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = number / of.n, plane = row / of.m;
  if (plane < of.l) Point(blockIdx.y, plane, row % of.m, number % of.n, arguments...);
}

/// A block takes a plane. The values are positive, so their bits are in their order.
template <auto Point, class T, class... Arguments>
__global__ void greatest_kernel(Blocks of, T* result, Parameter<Arguments>... arguments) {
  using Reduce = cub::BlockReduce<T, threads_per_block>;
  __shared__ typename Reduce::TempStorage storage;
  T most = 0;
  for (unsigned number = threadIdx.x; number < of.m * of.n; number += threads_per_block) {
    most = ::fmax(most, Point(blockIdx.y, blockIdx.x, number / of.n, number % of.n, arguments...));
  }
  most = Reduce(storage).Reduce(most, [](T a, T b) { return ::fmax(a, b); });
  using Word = detail::AtomicWord<T>;
  if (threadIdx.x == 0) atomicMax(reinterpret_cast<Word*>(result), detail::same_bytes<Word>(most));
}

class Loops {
 public:
  explicit Loops(const ExecutionSpace& exec) : stream_(cuda_stream(exec)), result_(exec, {1}) {}

  template <auto Point, class... Arguments>
  void each(Blocks of, Arguments... arguments) const {
    const dim3 grid((of.l * of.m * of.n + threads_per_block - 1) / threads_per_block, of.count);
    each_kernel<Point, Arguments...><<<grid, threads_per_block, 0, stream_>>>(of, arguments...);
  }

  template <auto Point, class T, class... Arguments>
  T greatest(Blocks of, Arguments... arguments) {
    T* const result = reinterpret_cast<T*>(result_.data());
    check_cuda(cudaMemsetAsync(result, 0, sizeof(T), stream_));
    greatest_kernel<Point, T, Arguments...>
        <<<dim3(of.l, of.count), threads_per_block, 0, stream_>>>(of, result, arguments...);
    T most = 0;
    check_cuda(cudaMemcpyAsync(&most, result, sizeof(T), cudaMemcpyDeviceToHost, stream_));
    check_cuda(cudaStreamSynchronize(stream_));
    return most;
  }

 private:
  cudaStream_t stream_;
  Array<double> result_;
};

}  // namespace

template <>
Peer cuda_euler_peer<twin_contracts>() {
  return euler_peer<twin_contracts, Loops>("CUDA");
}

}  // namespace yoke::bench

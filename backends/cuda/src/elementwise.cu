// One kernel serves every formula, since a scalar in device memory is known only when it runs.
// A thread loads all its elements before it stores any: that keeps the loads in flight together,
// and is safe when the output is an input.

#include "kernels.hpp"
#include "packet.cuh"
#include "yoke/cuda/launch.cuh"

namespace yoke::detail::cuda {
namespace {

constexpr int threads = 256;

/// With a full multiprocessor this keeps 32 KiB per input in flight. More is slower.
constexpr int bytes_per_thread = 16;

/// Applies `expression` to `Count` packets per thread. `place(packet)` gives a packet's offsets.
template <int Width, int Count, class T, class S, class Place>
__device__ void apply(const ElementwiseJob<T>& job, S expression, Index packets,
                      const Place& place) {
  const Index first = Index{blockIdx.x} * (threads * Count) + threadIdx.x;
  Packet<T, Width> x[Count] = {};
  Packet<T, Width> y[Count] = {};
  T* z[Count] = {};
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    if (first + i * threads >= packets) break;
    const LoopNest<3>::Offsets offsets = place(first + i * threads);
    if (S::reads_x) x[i] = load_packet<Width>(job.x + offsets.of[0]);
    if (S::reads_y) y[i] = load_packet<Width>(job.y + offsets.of[1]);
    z[i] = job.z + offsets.of[2];
  }
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    for (int j = 0; j < Width; ++j) x[i].of[j] = expression(x[i].of[j], y[i].of[j]);
  }
  // Memory is a little quicker when a block's stores come together. The vote waits for the loads.
  if (S::reads_x && S::reads_y) __syncthreads_or(x[0].of[0] == 0);
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    if (first + i * threads < packets) store_packet(x[i], z[i]);
  }
}

/// Dense operands that reach a packet boundary together, after `head` elements.
template <class T>
__global__ void __launch_bounds__(threads)
    packed_kernel(const __grid_constant__ ElementwiseJob<T> job, Index head, Index packets) {
  constexpr int width = packet_width<T>;
  with_expression(job, [&](auto expression) {
    apply<width, bytes_per_thread / packet_bytes>(job, expression, packets, [&](Index packet) {
      const Index i = head + packet * width;
      return LoopNest<3>::Offsets{{i, i, i}};
    });
    if (blockIdx.x == 0) {
      const Index i = threadIdx.x < head ? threadIdx.x : packets * width + threadIdx.x;
      if (i < job.nest.size) job.z[i] = expression.at(job.x + i, job.y + i);
    }
  });
}

template <class T>
constexpr int strided_count = 16 / sizeof(T);

template <class T, bool OneDimension>
__global__ void __launch_bounds__(threads)
    strided_kernel(const __grid_constant__ ElementwiseJob<T> job) {
  const LoopNest<3>& nest = job.nest;
  with_expression(job, [&](auto expression) {
    apply<1, strided_count<T>>(job, expression, nest.size, [&](Index i) {
      if constexpr (OneDimension) {
        return LoopNest<3>::Offsets{
            {i * nest.strides[0][0], i * nest.strides[1][0], i * nest.strides[2][0]}};
      } else {
        return nest.offsets(i);
      }
    });
  });
}

}  // namespace

// An output's elements are distinct and in memory, so the blocks always fit one grid.
template <class T>
void execute(Backend& backend, const ElementwiseJob<T>& job) {
  Queue& queue = queue_of(backend);
  const Index size = job.nest.size;
  const int skew = misalignment(job.z);
  if (job.nest.contiguous() && misalignment(job.x) == skew && misalignment(job.y) == skew) {
    const Index head =
        smaller(Index{(packet_bytes - skew) % packet_bytes} / Index{sizeof(T)}, size);
    const Index blocks = ceil_div(size * Index{sizeof(T)}, Index{threads} * bytes_per_thread);
    launch(queue, packed_kernel<T>, linear_shape(blocks, threads), job, head,
           (size - head) / packet_width<T>);
  } else {
    launch(queue, job.nest.rank == 1 ? strided_kernel<T, true> : strided_kernel<T, false>,
           linear_shape(ceil_div(size, threads * strided_count<T>), threads), job);
  }
}

YOKE_DETAIL_INSTANTIATE_KERNELS(ElementwiseJob)

}  // namespace yoke::detail::cuda

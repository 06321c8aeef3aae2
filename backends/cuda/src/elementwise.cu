// One kernel serves every formula, since a scalar in device memory is known only when it runs.
// A thread loads all its elements before it stores any: that keeps the loads in flight together,
// and is safe when the output is an input.

#include "crossed_tiles.cuh"
#include "kernels.hpp"
#include "packet.cuh"
#include "yoke/cuda/launch.cuh"

namespace yoke::detail::cuda {
namespace {

constexpr int threads = 256;

/// With a full multiprocessor this keeps 32 KiB per input in flight. More is slower.
constexpr int bytes_per_thread = 16;

/// A thread's packet number `i`.
template <int Count>
__device__ Index packet_number(int i) {
  return Index{blockIdx.x} * (threads * Count) + threadIdx.x + i * threads;
}

/// Applies `expression` to `Count` packets per thread. `place(i)` gives the offsets of each.
template <int Width, int Count, class T, class S, class Place>
__device__ void apply(const ElementwiseJob<T>& job, S expression, Index packets,
                      const Place& place) {
  Packet<T, Width> x[Count] = {};
  Packet<T, Width> y[Count] = {};
  T* z[Count] = {};
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    if (packet_number<Count>(i) >= packets) continue;
    const LoopNest<3>::Offsets offsets = place(i);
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
    if (packet_number<Count>(i) < packets) store_packet(x[i], z[i]);
  }
}

/// Dense operands that reach a packet boundary together, after `head` elements.
template <class T>
__global__ void __launch_bounds__(threads)
    packed_kernel(const __grid_constant__ ElementwiseJob<T> job, Index head, Index packets) {
  constexpr int width = packet_width<T>;
  with_expression(job, [&](auto expression) {
    constexpr int count = bytes_per_thread / packet_bytes;
    apply<width, count>(job, expression, packets, [&](int k) {
      const Index i = head + packet_number<count>(k) * width;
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

template <class T, class Nest>
__global__ void __launch_bounds__(threads)
    strided_kernel(const __grid_constant__ ElementwiseJob<T> job,
                   const __grid_constant__ Nest nest) {
  constexpr int count = strided_count<T>;
  const auto places = locate<count>(nest, [](int i) { return packet_number<count>(i); });
  with_expression(job, [&](auto expression) {
    apply<1, count>(job, expression, job.nest.size, [&](int i) {
      return LoopNest<3>::Offsets{{places.of[0][i], places.of[1][i], places.of[2][i]}};
    });
  });
}

template <class T>
__global__ void __launch_bounds__(tile_threads, resident_tiles)
    crossed_kernel(const __grid_constant__ ElementwiseJob<T> job,
                   const __grid_constant__ CrossedTiles<3> tiles) {
  const CrossedTile<T, 3> tile(tiles);
  bool reads_x = false;
  bool reads_y = false;
  with_expression(job, [&](auto expression) {
    reads_x = decltype(expression)::reads_x;
    reads_y = decltype(expression)::reads_y;
  });
  T x[tile_batch<T>] = {};
  T y[tile_batch<T>] = {};
  if (reads_x) tile.load(0, job.x, x);
  if (reads_y) tile.load(1, job.y, y);
  tile.turn(0, x);
  tile.turn(1, y);
  with_expression(job, [&](auto expression) {
#pragma unroll
    for (int k = 0; k < tile_batch<T>; ++k) x[k] = expression(x[k], y[k]);
  });
  tile.store(x, job.z);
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
    return;
  }
  const LaunchShape shape = linear_shape(ceil_div(size, threads * strided_count<T>), threads);
  if (const auto tiles = plan_tiles(job.nest, job.z)) {
    launch(queue, crossed_kernel<T>, linear_shape(tiles->count, tile_threads), job, *tiles);
  } else if (NarrowNest<3>::holds(job.nest)) {
    launch(queue, strided_kernel<T, NarrowNest<3>>, shape, job, NarrowNest(job.nest));
  } else {
    launch(queue, strided_kernel<T, LoopNest<3>>, shape, job, job.nest);
  }
}

YOKE_DETAIL_INSTANTIATE_KERNELS(ElementwiseJob)

}  // namespace yoke::detail::cuda

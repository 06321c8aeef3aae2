#include "crossed_tiles.cuh"
#include "kernels.hpp"

namespace yoke::detail::cuda {
namespace {

constexpr int threads = 256;
constexpr int words_per_thread = 4;

template <class W, class Nest>
__global__ void __launch_bounds__(threads)
    copy_kernel(const __grid_constant__ Nest nest, const W* from, W* to, Index begin, Index end) {
  const Index first = begin + Index{blockIdx.x} * (threads * words_per_thread) + threadIdx.x;
  const auto places = locate<words_per_thread>(nest, [&](int i) { return first + i * threads; });
  W words[words_per_thread];
#pragma unroll
  for (int i = 0; i < words_per_thread; ++i) {
    if (first + i * threads < end) words[i] = from[places.of[0][i]];
  }
#pragma unroll
  for (int i = 0; i < words_per_thread; ++i) {
    if (first + i * threads < end) to[places.of[1][i]] = words[i];
  }
}

template <class W>
__global__ void __launch_bounds__(tile_threads, resident_tiles)
    transpose_kernel(const __grid_constant__ CrossedTiles<2> tiles, const W* from, W* to) {
  const CrossedTile<W, 2> tile(tiles);
  W words[tile_batch<W>] = {};
  tile.load(0, from, words);
  tile.turn(0, words);
  tile.store(words, to);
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
  with_word(job, [&]<class Bytes>(Bytes) {
    using W = Machine<Bytes>;
    const W* const from = reinterpret_cast<const W*>(job.from) + job.shift.of[0];
    W* const to = reinterpret_cast<W*>(job.to) + job.shift.of[1];
    const LaunchShape shape =
        linear_shape(ceil_div(end - begin, Index{threads} * words_per_thread), threads);
    if (const auto tiles = plan_tiles(job.nest, to); tiles && end - begin == job.nest.size) {
      launch(queue, transpose_kernel<W>, linear_shape(tiles->count, tile_threads), *tiles, from,
             to);
    } else if (NarrowNest<2>::holds(job.nest)) {
      launch(queue, copy_kernel<W, NarrowNest<2>>, shape, NarrowNest(job.nest), from, to, begin,
             end);
    } else {
      launch(queue, copy_kernel<W, LoopNest<2>>, shape, job.nest, from, to, begin, end);
    }
  });
}

}  // namespace yoke::detail::cuda

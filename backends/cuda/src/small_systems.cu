// A small system goes to 4, 8, 16 or 32 lanes of a warp, each with one row in registers. Rows never
// move: a lane notes the place that the exchanges would have given its row, and the pivot's lane
// hands its row round by shuffles. Shared memory turns the matrix on the way in and out, so that
// neighbouring lanes touch neighbouring addresses.
//
// A larger system goes to a block, which works on it where it lies.

#include "kernels.hpp"
#include "yoke/core/float_bits.hpp"
#include "yoke/cuda/launch.cuh"

namespace yoke::detail::cuda {
namespace {

constexpr int threads = 128;

/// Orders candidates for a pivot as `is_better_pivot` does. It is never 0.
template <class T>
__device__ Bits<T> rank_of_pivot(T candidate) {
  return smaller(same_bytes<Bits<T>>(magnitude(candidate)), infinity_bits<T> + 1) + 1;
}

template <int Width, class Word>
__device__ Word greatest_of_lanes(Word word) {
#if __CUDA_ARCH__ >= 800
  constexpr bool at_once = Width == warp_size && sizeof(Word) == 4;
  if constexpr (at_once) word = __reduce_max_sync(whole_warp, word);
#else
  constexpr bool at_once = false;
#endif
#pragma unroll
  for (int gap = at_once ? 0 : Width / 2; gap > 0; gap /= 2) {
    word = larger(word, __shfl_xor_sync(whole_warp, word, gap));
  }
  return word;
}

/// The lanes of this system, from bit 0, for which a condition holds.
template <int Width>
__device__ unsigned lanes_with(bool condition) {
  const unsigned first = threadIdx.x % warp_size / Width * Width;
  return __ballot_sync(whole_warp, condition) >> first & whole_warp >> (warp_size - Width);
}

/// The lane whose rank is the greatest, and among equals the one with the lowest place.
template <int Width, class Word>
__device__ int lane_of_pivot(Word rank, int place) {
  // The leading bits nearly always settle it.
  const auto leading = static_cast<unsigned>(rank >> (8 * sizeof(Word) - 32));
  unsigned best = lanes_with<Width>(leading == greatest_of_lanes<Width>(leading));
  if (__any_sync(whole_warp, (best & (best - 1)) != 0)) {
    const unsigned earliness = rank == greatest_of_lanes<Width>(rank) ? Width - place : 0;
    best = lanes_with<Width>(earliness == greatest_of_lanes<Width>(earliness));
  }
  return __ffs(static_cast<int>(best)) - 1;
}

template <class T, int Width>
__global__ void __launch_bounds__(threads) solve_by_lanes(const __grid_constant__ SolveJob<T> job) {
  __shared__ T tiles[threads / Width][Width][Width + 1];
  auto& tile = tiles[threadIdx.x / Width];
  const auto n = static_cast<int>(job.a.rows);
  const int lane = static_cast<int>(threadIdx.x) % Width;
  const Index system = Index{blockIdx.x} * (threads / Width) + threadIdx.x / Width;
  const bool is_real = system < job.sides.rows && lane < n;  // The others hold the identity.
  const Matrix<T> a = job.matrix(system);

  T row[Width];
#pragma unroll
  for (int i = 0; i < Width; ++i) row[i] = is_real && i < n ? *a.at(i, lane) : T(i == lane);
  T side = is_real ? *job.sides.at(system, lane) : 0;
#pragma unroll
  for (int i = 0; i < Width; ++i) tile[i][lane] = row[i];
  __syncwarp();
#pragma unroll
  for (int j = 0; j < Width; ++j) row[j] = tile[lane][j];
  __syncwarp();

  int place = lane;
  std::int32_t status = 0;
#pragma unroll
  for (int k = 0; k < Width; ++k) {
    if (k >= n) break;
    const int best =
        lane_of_pivot<Width>(place >= k && lane < n ? rank_of_pivot(row[k]) : 0, place);
    const int its_place = __shfl_sync(whole_warp, place, best, Width);
    place = lane == best ? k : place == k ? its_place : place;
    const T pivot = __shfl_sync(whole_warp, row[k], best, Width);
    const bool usable = magnitude(pivot) > 0;
    if (!usable && status == 0) status = k + 1;
    const bool changes = usable && place > k && lane < n;
    const T factor = (changes ? row[k] : pivot) / pivot;  // A zero would take the slow path.
    if (changes) row[k] = factor;
#pragma unroll
    for (int j = k + 1; j < Width; ++j) {
      const T above = __shfl_sync(whole_warp, row[j], best, Width);
      if (changes) row[j] = yoke::fma(-factor, above, row[j]);
    }
    const T above = __shfl_sync(whole_warp, side, best, Width);
    if (changes) side = yoke::fma(-factor, above, side);
  }

  // From here on, lane i has the row whose place is i.
#pragma unroll
  for (int j = 0; j < Width; ++j) tile[place][j] = row[j];
  tile[place][Width] = side;
  __syncwarp();
#pragma unroll 8
  for (int i = 0; i < n; ++i) {
    if (is_real) *a.at(i, lane) = tile[i][lane];
  }
  side = tile[lane][Width];
  for (int k = n - 1; k >= 0; --k) {
    const T unknown = __shfl_sync(whole_warp, side, k, Width) / tile[k][k];
    side = lane == k ? unknown : lane < k ? yoke::fma(-tile[lane][k], unknown, side) : side;
  }
  if (is_real && status == 0) *job.sides.at(system, lane) = side;
  if (is_real && lane == 0) job.set_status(system, status);
}

constexpr int block_warps = 8;

template <class T>
__device__ void exchange(T& one, T& other) {
  const T kept = one;
  one = other;
  other = kept;
}

/// The row of column k's pivot. Every warp finds it for itself.
template <class T>
__device__ Index row_of_pivot(const Matrix<T>& a, Index k) {
  Bits<T> rank = 0;
  Index best = a.rows;
  for (Index i = k + threadIdx.x % warp_size; i < a.rows; i += warp_size) {
    if (const Bits<T> next = rank_of_pivot(*a.at(i, k)); next > rank) {
      rank = next;
      best = i;
    }
  }
  const bool leads = rank == greatest_of_lanes<warp_size>(rank);
  return a.rows - greatest_of_lanes<warp_size>(leads ? a.rows - best : 0);
}

template <class T>
__global__ void __launch_bounds__(block_warps* warp_size)
    solve_by_blocks(const __grid_constant__ SolveJob<T> job) {
  const Index n = job.a.rows;
  const Index system = blockIdx.x;
  const Matrix<T> a = job.matrix(system);
  T* const side = job.spare + system * n;
  const auto for_each = [](Index begin, Index end, const auto& visit) {
    for (Index i = begin + threadIdx.x; i < end; i += blockDim.x) visit(i);
    __syncthreads();
  };
  for_each(0, n, [&](Index i) { side[i] = *job.sides.at(system, i); });

  std::int32_t status = 0;
  for (Index k = 0; k < n; ++k) {
    const Index best = row_of_pivot(a, k);
    const T pivot = *a.at(best, k);
    __syncthreads();
    for_each(0, n + 1, [&](Index j) {
      j < n ? exchange(*a.at(k, j), *a.at(best, j)) : exchange(side[k], side[best]);
    });
    if (!(magnitude(pivot) > 0)) {
      if (status == 0) status = static_cast<std::int32_t>(k + 1);
      continue;
    }
    for_each(k + 1, n, [&](Index i) {
      *a.at(i, k) /= pivot;
      side[i] = yoke::fma(-*a.at(i, k), side[k], side[i]);
    });
    for (Index i = k + 1 + threadIdx.x / warp_size; i < n; i += block_warps) {
      const T factor = *a.at(i, k);
      for (Index j = k + 1 + threadIdx.x % warp_size; j < n; j += warp_size) {
        *a.at(i, j) = yoke::fma(-factor, *a.at(k, j), *a.at(i, j));
      }
    }
    __syncthreads();
  }
  for (Index k = n - 1; k >= 0 && status == 0; --k) {
    const T unknown = side[k] / *a.at(k, k);
    if (threadIdx.x == 0) *job.sides.at(system, k) = unknown;
    for_each(0, k, [&](Index i) { side[i] = yoke::fma(-*a.at(i, k), unknown, side[i]); });
  }
  if (threadIdx.x == 0) job.set_status(system, status);
}

template <int Width, class T>
void launch_by_lanes(Queue& queue, const SolveJob<T>& job) {
  launch(queue, solve_by_lanes<T, Width>,
         linear_shape(ceil_div(job.sides.rows, threads / Width), threads), job);
}

}  // namespace

template <class T>
void execute(Backend& backend, const SolveJob<T>& job) {
  static_assert(most_small_unknowns == warp_size);
  Queue& queue = queue_of(backend);
  const Index n = job.a.rows;
  if (n <= 4) return launch_by_lanes<4>(queue, job);
  if (n <= 8) return launch_by_lanes<8>(queue, job);
  if (n <= 16) return launch_by_lanes<16>(queue, job);
  if (n <= 32) return launch_by_lanes<32>(queue, job);
  launch(queue, solve_by_blocks<T>, linear_shape(job.sides.rows, block_warps * warp_size), job);
}

YOKE_DETAIL_INSTANTIATE_KERNELS(SolveJob)

}  // namespace yoke::detail::cuda

// A CsrMatrix's product, after CSR-Stream (Greathouse and Daga, SC14). A warp takes 32 rows. It
// loads their entries side by side, a window at a time, and each thread then takes its own row's
// chain through the window. Where the rows are short, the cache serves as well, and each thread
// loads its own.

#include "kernels.hpp"
#include "packet.cuh"
#include "yoke/backends/compressed_rows.hpp"
#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {
namespace {

constexpr int threads = 128;
constexpr int short_row = 8;

/// A value, and the element of x that it multiplies.
template <class T>
using Factors = Packet<T, 2>;

/// Loads entries `from + i·Step` together, as far as they are among the `count` from there.
template <int Step, class T, class I, int Loads>
__device__ void load_factors(const CsrProduct<T, I>& a, Index from, int count,
                             Factors<T> (&factors)[Loads]) {
  // A warp that reads whole lines reads them once, and should not push x out of the caches.
  const auto load = [](const auto* at) { return Step == 1 ? __ldg(at) : __ldcs(at); };
  const auto first = static_cast<I>(a.first);
  I columns[Loads];
#pragma unroll
  for (int i = 0; i < Loads; ++i) {
    columns[i] = i * Step < count ? load(a.columns + from + i * Step) : first;
    factors[i].of[0] = i * Step < count ? load(a.values + from + i * Step) : 0;
  }
#pragma unroll
  for (int i = 0; i < Loads; ++i) factors[i].of[1] = __ldg(&a.x(columns[i] - first));
}

template <class T, class I>
__device__ T chain_alone(const CsrProduct<T, I>& a, Index from, int count) {
  T sum = 0;
#pragma unroll 1
  for (; count > 0; from += short_row, count -= short_row) {
    Factors<T> factors[short_row];
    load_factors<1>(a, from, count, factors);
#pragma unroll
    for (int i = 0; i < short_row; ++i) {
      if (i < count) sum = yoke::fma(factors[i].of[0], factors[i].of[1], sum);
    }
  }
  return sum;
}

struct Entries {
  Index begin;
  Index end;
};

template <int Loads, class T, class I>
__device__ T chain_in_windows(const CsrProduct<T, I>& a, Entries all, Entries mine) {
  constexpr int window = Loads * warp_size;
  constexpr int pitch = Loads * (warp_size + 1);  // The gaps keep even rows in different banks.
  Factors<T>* const shared =
      shared_values<Factors<T>, threads / warp_size * pitch>() + warp_id() * pitch;
  T sum = 0;
  for (Index from = all.begin; from < all.end; from += window) {
    const auto within = [&](Index entry) {
      return static_cast<unsigned>(larger(smaller(entry - from, Index{window}), Index{0}));
    };
    Factors<T> factors[Loads];
    load_factors<warp_size>(a, from + lane_id(), static_cast<int>(within(all.end)) - lane_id(),
                            factors);
#pragma unroll
    for (int i = 0; i < Loads; ++i) shared[i * (warp_size + 1) + lane_id()] = factors[i];
    __syncwarp();
    const unsigned last = within(mine.end);
#pragma unroll 4
    for (unsigned entry = within(mine.begin); entry < last; ++entry) {
      const Factors<T> pair = shared[entry + entry / warp_size];
      sum = yoke::fma(pair.of[0], pair.of[1], sum);
    }
    __syncwarp();
  }
  return sum;
}

template <class T, class I, int Loads, int Resident>
__global__ void __launch_bounds__(threads, smaller(Resident, resident_threads / threads))
    csr_kernel(const __grid_constant__ CsrProduct<T, I> a) {
  const Index rows = a.y.size();
  const Index row = Index{blockIdx.x} * threads + threadIdx.x;
  const Entries mine{a.start(smaller(row, rows)), a.start(smaller(row + 1, rows))};
  const Entries all{shuffle(mine.begin, 0), shuffle(mine.end, warp_size - 1)};
  T sum = 0;
  if (a.alpha.get() != 0) {
    sum = all.end - all.begin <= warp_size * short_row
              ? chain_alone(a, mine.begin, static_cast<int>(mine.end - mine.begin))
              : chain_in_windows<Loads>(a, all, mine);
  }
  if (row < rows) a.y(row) = Epilogue<T>(a.alpha, a.beta)(sum, &a.y(row));
}

}  // namespace

template <class T, class I>
void multiply_rows(Backend& backend, const CsrProduct<T, I>& product) {
  // Short rows want many warps. Long ones want a window that holds several of them.
  const bool is_short = product.entries <= short_row * product.y.size();
  launch(queue_of(backend), is_short ? csr_kernel<T, I, 4, 10> : csr_kernel<T, I, 16, 5>,
         linear_shape(ceil_div(product.y.size(), threads), threads), product);
}

#define YOKE_ROWS(T, I) template void multiply_rows(Backend&, const CsrProduct<T, I>&);
YOKE_DETAIL_FOR_EACH_CSR(YOKE_ROWS)

}  // namespace yoke::detail::cuda

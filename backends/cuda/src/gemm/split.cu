// `Math::fast`: float's accuracy from 16-bit tensor cores, after Ootomo and Yokota
// (arXiv 2203.03341).
//
// Each row of a panel is scaled by a power of two that brings its largest element to [2^14, 2^15).
// An element x is then split into high = half(x) and low = half(x − high), which hold 22 of its
// bits unless x is so small that low underflows. The GPU itself judges whether that is enough, so
// the host never waits: the split kernel and the exact one are both queued, and one of them leaves.
//
// An element that loses bits is off by at most 2^−25, and so its product by 2^−10. Two elements
// of at least 2^8 have a product of at least 2^16. If every sum is sure to have a quarter as many
// such products as lossy elements, the loss is below 2^−24 of Σ|a·b|: one rounding of a float.

#include <cuda_fp16.h>

#include "gemm/tile.cuh"

namespace yoke::detail::cuda {
namespace {

constexpr int threads = 256;
constexpr int elements_per_thread = 16;
constexpr int scaled_exponent = 14;
constexpr float least_major = 0x1p8F;

/// A row's largest element must lie within 2^±60, so that undoing the scales cannot overflow or
/// underflow halfway.
constexpr int most_exponent = 60;

/// What is known of each row. It starts as 0.
struct RowFacts {
  unsigned largest;  ///< A magnitude's bits, so that NaN is above infinity.
  unsigned minor;    ///< The elements below `least_major`.
  unsigned lossy;
};

/// The split of one panel.
struct SplitJob {
  Matrix<const float> source;
  bool along_k;
  RowFacts* facts;
  float* unscales;
  __half* planes;  ///< They lie as the source does.
  Index pitch;
  Index plane_size;
  Divider blocks_per_line;

  Index lines() const { return along_k ? source.rows : source.columns; }
  Index line_elements() const { return along_k ? source.columns : source.rows; }
};

__device__ int exponent_of(unsigned largest) {
  return largest == 0 ? 0 : static_cast<int>(largest >> 23) - 127;
}

__device__ float power_of_two(int exponent) { return __int_as_float((exponent + 127) << 23); }

/// A thread's elements, all of one row. Along k a warp shares a row, and else it takes 32 rows.
template <bool AlongK>
class Strip {
 public:
  __device__ explicit Strip(const SplitJob& panel) {
    unsigned line = blockIdx.x;
    const Index within = panel.blocks_per_line.split(line);
    row_ =
        AlongK ? Index{line} * (threads / warp_size) + warp_id() : within * threads + threadIdx.x;
    k_ = AlongK ? within * (elements_per_thread * warp_size) + lane_id()
                : Index{line} * elements_per_thread;
    const Index left = exists(panel) ? panel.source.columns - k_ : 0;
    count_ = static_cast<int>(
        smaller(AlongK ? (left + warp_size - 1) / warp_size : left, Index{elements_per_thread}));
    const float* from = panel.source.at(row_, k_);
    const Index stride = (AlongK ? warp_size : 1) * panel.source.column_stride;
#pragma unroll
    for (int i = 0; i < elements_per_thread; ++i) values[i] = i < count_ ? from[i * stride] : 0;
  }

  __device__ bool exists(const SplitJob& panel) const { return row_ < panel.source.rows; }
  __device__ Index row() const { return row_; }
  __device__ int count() const { return count_; }

  /// Whether this thread speaks for those that share its row.
  __device__ bool leads() const { return !AlongK || lane_id() == 0; }

  /// Combines the values of the threads that share the row, for the one that leads.
  template <class Reducer>
  __device__ static unsigned over_row(const Reducer& reducer, unsigned value) {
    return AlongK ? combine_threads(reducer, value, warp_size) : value;
  }

  /// Where element i goes in a plane.
  __device__ Index place(const SplitJob& panel, int i) const {
    return AlongK ? row_ * panel.pitch + k_ + i * warp_size : (k_ + i) * panel.pitch + row_;
  }

  float values[elements_per_thread];

 private:
  Index row_;
  Index k_;
  int count_;
};

template <bool AlongK>
__global__ void __launch_bounds__(threads) measure_kernel(const __grid_constant__ SplitJob panel) {
  const Strip<AlongK> strip(panel);
  if (!strip.exists(panel)) return;
  unsigned largest = 0;
  for (const float value : strip.values) largest = larger(largest, __float_as_uint(fabsf(value)));
  largest = strip.over_row(Max<unsigned>{}, largest);
  if (strip.leads()) atomicMax(&panel.facts[strip.row()].largest, largest);
}

template <bool AlongK>
__global__ void __launch_bounds__(threads) split_kernel(const __grid_constant__ SplitJob panel) {
  const Strip<AlongK> strip(panel);
  if (!strip.exists(panel)) return;
  RowFacts& facts = panel.facts[strip.row()];
  const int exponent = exponent_of(facts.largest);
  if (abs(exponent) > most_exponent) return;
  const float scale = power_of_two(scaled_exponent - exponent);

  unsigned minor = 0;
  unsigned lossy = 0;
#pragma unroll
  for (int i = 0; i < elements_per_thread; ++i) {
    if (i >= strip.count()) break;
    const float x = strip.values[i] * scale;
    const __half high = __float2half_rn(x);
    const float rest = x - __half2float(high);
    const __half low = __float2half_rn(rest);
    __half* to = panel.planes + strip.place(panel, i);
    to[0] = high;
    to[panel.plane_size] = low;
    minor += fabsf(x) < least_major ? 1 : 0;
    lossy += strip.values[i] != 0 && fabsf(rest - __half2float(low)) >= 0x1p-22F * fabsf(x) ? 1 : 0;
  }
  if (facts.largest == 0) minor = 0;  // Its sums are exactly 0 whatever the other panel lost.
  minor = strip.over_row(Sum<unsigned>{}, minor);
  lossy = strip.over_row(Sum<unsigned>{}, lossy);
  if (strip.leads() && minor > 0) atomicAdd(&facts.minor, minor);
  if (strip.leads() && lossy > 0) atomicAdd(&facts.lossy, lossy);
}

constexpr int judge_threads = 1024;

/// One block. It also sets the factors that undo the scales.
__global__ void __launch_bounds__(judge_threads)
    judge_kernel(const __grid_constant__ SplitJob a, const __grid_constant__ SplitJob b,
                 unsigned* servable) {
  __shared__ RowFacts worst[2];
  if (threadIdx.x < 2) worst[threadIdx.x] = {};
  __syncthreads();
  bool in_range = true;
  for (int side = 0; side < 2; ++side) {
    const SplitJob& panel = side == 0 ? a : b;
    RowFacts mine{};
    for (Index row = threadIdx.x; row < panel.source.rows; row += judge_threads) {
      const RowFacts facts = panel.facts[row];
      const int exponent = exponent_of(facts.largest);
      in_range = in_range && abs(exponent) <= most_exponent;
      panel.unscales[row] = power_of_two(exponent - scaled_exponent);
      mine = {0, larger(mine.minor, facts.minor), larger(mine.lossy, facts.lossy)};
    }
    atomicMax(&worst[side].minor, mine.minor);
    atomicMax(&worst[side].lossy, mine.lossy);
  }
  in_range = __syncthreads_and(in_range ? 1 : 0) != 0;
  if (threadIdx.x > 0) return;
  const Index majors = larger(a.source.columns - worst[0].minor - worst[1].minor, Index{0});
  *servable = in_range && Index{worst[0].lossy} + worst[1].lossy <= 4 * majors ? 1 : 0;
}

/// Below these, the extra launches cost more than they gain, and a short exact chain has less
/// error than the split.
bool is_worth_splitting(const ProductJob<float>& job) {
  constexpr Index least_side = 256;
  constexpr Index least_depth = 512;
  constexpr double least_work = 0x1p30;
  const Index depth = job.a.columns;
  return job.batch.count == 1 && smaller(job.c.rows, job.c.columns) >= least_side &&
         depth >= least_depth &&
         static_cast<double>(job.c.rows * job.c.columns) * static_cast<double>(depth) >= least_work;
}

/// Cuts a workspace into aligned parts. With no memory it only adds their sizes up.
class BumpAllocator {
 public:
  explicit BumpAllocator(std::byte* memory) : memory_(memory) {}

  template <class T>
  T* take(Index count) {
    T* part = memory_ != nullptr ? reinterpret_cast<T*>(memory_ + bytes_) : nullptr;
    bytes_ += round_up(count * Index{sizeof(T)}, alignment);
    return part;
  }

  Index bytes() const { return bytes_; }

 private:
  static constexpr Index alignment = 128;

  std::byte* memory_;
  Index bytes_ = 0;
};

struct Parts {
  unsigned* servable;
  SplitJob panels[2];
  Index zeroed_bytes;
  Index bytes;
};

Parts lay_out(const ProductJob<float>& job, std::byte* memory) {
  BumpAllocator allocator(memory);
  Parts parts{};
  parts.servable = allocator.take<unsigned>(1);
  parts.panels[0].source = job.a;
  parts.panels[1].source = job.b.transposed();
  for (SplitJob& panel : parts.panels) panel.facts = allocator.take<RowFacts>(panel.source.rows);
  parts.zeroed_bytes = allocator.bytes();
  for (SplitJob& panel : parts.panels) {
    panel.along_k = panel.source.lies_by_rows();
    panel.unscales = allocator.take<float>(panel.source.rows);
    panel.pitch = round_up(panel.line_elements(), 16);  // Whole sectors.
    panel.plane_size = panel.pitch * panel.lines();
    panel.planes = allocator.take<__half>(2 * panel.plane_size);
    panel.blocks_per_line = Divider(
        ceil_div(panel.line_elements(), panel.along_k ? elements_per_thread * warp_size : threads));
  }
  parts.bytes = allocator.bytes();
  return parts;
}

Panel<Float16> planes_of(const SplitJob& panel) {
  const Matrix<const Float16> lines{reinterpret_cast<const Float16*>(panel.planes), panel.lines(),
                                    panel.line_elements(), panel.pitch, 1};
  return {panel.along_k ? lines : lines.transposed(), panel.along_k, panel.plane_size};
}

}  // namespace

SplitPanels split_panels(Queue& queue, const ProductJob<float>& job, WorkspaceBudget& budget) {
  if (!is_worth_splitting(job)) return {};
  Allocation workspace = budget.take(lay_out(job, nullptr).bytes);
  if (workspace.empty()) return {};
  const Parts parts = lay_out(job, workspace.as<std::byte>());
  const auto& [a, b] = parts.panels;

  queue.zero(parts.servable, static_cast<std::size_t>(parts.zeroed_bytes), MemorySpace::device);
  for (const SplitJob& panel : parts.panels) {
    const Index lines_per_block = panel.along_k ? threads / warp_size : elements_per_thread;
    const LaunchShape shape = linear_shape(
        ceil_div(panel.lines(), lines_per_block) * panel.blocks_per_line.divisor, threads);
    launch(queue, panel.along_k ? measure_kernel<true> : measure_kernel<false>, shape, panel);
    launch(queue, panel.along_k ? split_kernel<true> : split_kernel<false>, shape, panel);
  }
  launch(queue, judge_kernel, linear_shape(1, judge_threads), a, b, parts.servable);
  return {
      std::move(workspace), planes_of(a), planes_of(b), {parts.servable, a.unscales, b.unscales}};
}

}  // namespace yoke::detail::cuda

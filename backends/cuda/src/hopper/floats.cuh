#pragma once

// SGEMM's parts of the Pipeline. Producers copy element by element where they must transpose, so
// one kernel serves every layout, and the consumers issue little but multiply-adds.

#include <bit>

#include "gemm/outer_product.cuh"
#include "hopper/pipeline.cuh"

namespace yoke::detail::cuda {

/// How a panel's whole slabs are copied.
enum class CopyMode : std::uint8_t { along_k, across, across_in_packets, strided };

inline CopyMode feeding_of(const Matrix<const float>& panel, Index batch_stride) {
  if (panel.column_stride == 1) return CopyMode::along_k;
  if (panel.row_stride != 1) return CopyMode::strided;
  const bool packed = packs(panel.data, 1, panel.column_stride) &&
                      (batch_stride | panel.rows) % packet_width<float> == 0;
  return packed ? CopyMode::across_in_packets : CopyMode::across;
}

/// Copies one panel's slabs. Rows past its end are left as they are, and their sums are never
/// written.
template <int Rows, int Depth, int Chunk>
class FloatLoader {
 public:
  __device__ FloatLoader(const Matrix<const float>& panel, Index offset, Index row, Index k)
      : corner_(panel.at(row, k) + offset),
        rows_(static_cast<int>(smaller(panel.rows - row, Index{Rows}))) {}

  __device__ void fill(const Matrix<const float>& panel, CopyMode copy_mode, SharedAddress slab,
                       int depth, const float* padding) {
    if (depth < Depth || copy_mode == CopyMode::strided) {
      fill_any(panel, slab, depth, padding);
    } else if (copy_mode == CopyMode::along_k) {
      fill_along_k(panel.row_stride, slab);
    } else if (copy_mode == CopyMode::across) {
      fill_across(panel.column_stride, slab);
    } else {
      fill_in_packets(panel.column_stride, slab);
    }
    corner_ += Depth * panel.column_stride;
  }

 private:
  static constexpr int sector = sector_bytes / sizeof(float);
  static constexpr int threads_per_column = std::bit_ceil(unsigned{Rows / packet_width<float>});

  __device__ static unsigned offset(int row, int k) {
    return (k * (Rows + packet_width<float>)+row) * sizeof(float);
  }

  /// This thread's cell, where `Run` neighbouring threads go along k, or down a column.
  template <int Run>
  __device__ static Cell along_k() {
    const unsigned thread = opaque(threadIdx.x);
    return {static_cast<int>(thread / Run), static_cast<int>(thread % Run)};
  }

  template <int Run>
  __device__ static Cell across() {
    const auto [k, row] = along_k<Run>();
    return {row, k};
  }

  __device__ void fill_along_k(Index row_stride, SharedAddress slab) const {
    constexpr int rows_per_pass = warpgroup_size / sector;
    const auto [row, first] = along_k<sector>();
    const float* from = opaque(corner_ + row * row_stride + first);
    slab = opaque(slab + offset(row, first));
#pragma unroll
    for (int down = 0; down < Rows; down += rows_per_pass) {
#pragma unroll
      for (int k = 0; k < Depth; k += sector) {
        copy_async(slab + offset(down, k), from + k, down < rows_ - row);
      }
      from = opaque(from + rows_per_pass * row_stride);
    }
  }

  __device__ void fill_across(Index k_stride, SharedAddress slab) const {
    constexpr int k_per_pass = warpgroup_size / warp_size;
    const auto [row, first] = across<warp_size>();
    const float* from = opaque(corner_ + first * k_stride + row);
    slab = opaque(slab + offset(row, first));
#pragma unroll
    for (int k = 0; k < Depth; k += k_per_pass) {
#pragma unroll
      for (int down = 0; down < Rows; down += warp_size) {
        copy_async(slab + offset(down, k), from + down, down < rows_ - row);
      }
      from = opaque(from + k_per_pass * k_stride);
    }
  }

  __device__ void fill_in_packets(Index k_stride, SharedAddress slab) const {
    constexpr int width = packet_width<float>;
    constexpr int k_per_pass = warpgroup_size / threads_per_column;
    const auto [packet, first] = across<threads_per_column>();
    if (packet * width >= rows_) return;
    const float* from = opaque(corner_ + first * k_stride + packet * width);
    slab = opaque(slab + offset(packet * width, first));
#pragma unroll
    for (int k = 0; k < Depth; k += k_per_pass) {
      copy_packet_async(slab + offset(0, k), from);
      from = opaque(from + k_per_pass * k_stride);
    }
  }

  /// A warp takes 4 rows of 8 columns, which wastes little in either layout.
  __device__ void fill_any(const Matrix<const float>& panel, SharedAddress slab, int depth,
                           const float* padding) const {
    const Cell mine = along_k<sector>();
#pragma unroll 1
    for (int row = mine.row; row < rows_; row += warpgroup_size / sector) {
      const float* line = corner_ + row * panel.row_stride;
#pragma unroll
      for (int first = 0; first < Depth; first += sector) {
        const int k = first + mine.column;
        copy_async(slab + offset(row, k), k < depth ? line + k * panel.column_stride : padding,
                   first / Chunk * Chunk < depth);
      }
    }
  }

  const float* corner_;
  int rows_;
};

/// A step covers `Step` values of k, enough to last while the next step's fragments arrive.
template <int Rows, int Columns, int ThreadRows, int ThreadColumns, int Stages, int ResidentBlocks,
          int Step, int Chunk>
struct FloatKernel {
  using Element = float;
  using Core = OuterProducts<float, Rows, Columns, ThreadRows, ThreadColumns>;
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int stages = Stages;
  static constexpr int resident_blocks = ResidentBlocks;
  static constexpr int depth = 32;
  static constexpr int chunk = Chunk;
  static constexpr int steps = chunk / Step;

  using Fragments = typename Core::Fragments[Step];

  struct Stage {
    SharedSlab<float, Rows, depth> a;
    SharedSlab<float, Columns, depth> b;
  };
  static constexpr int stage_bytes = sizeof(Stage);

  struct Sources {
    explicit Sources(const ProductJob<float>& job)
        : a(feeding_of(job.a, job.batch.a_stride)),
          b(feeding_of(job.b.transposed(), job.batch.b_stride)) {}

    static constexpr unsigned fillers = warpgroup_size;
    CopyMode a;
    CopyMode b;
  };

  struct Producer {
    __device__ Producer(const ProductJob<float>& job, const WorkTile& work_tile, Index k)
        : a(job.a, work_tile.member * job.batch.a_stride, work_tile.row, k),
          b(job.b.transposed(), work_tile.member * job.batch.b_stride, work_tile.column, k) {}

    __device__ void fill(const Sources& sources, const ProductJob<float>& job, SharedAddress stage,
                         SharedAddress, int count) {
      a.fill(job.a, sources.a, stage, count, paddings<float>);
      b.fill(job.b.transposed(), sources.b, stage + sizeof(Stage::a), count, paddings<float> + 1);
    }

    FloatLoader<Rows, depth, chunk> a;
    FloatLoader<Columns, depth, chunk> b;
  };

  __device__ static void read(const Core& core, Fragments& fragments, const std::byte* memory,
                              int chunk_number, int step) {
    const auto& stage = *reinterpret_cast<const Stage*>(memory);
#pragma unroll
    for (int i = 0; i < Step; ++i) {
      const int k = chunk_number * chunk + step * Step + i;
      core.read(fragments[i], stage.a.of[k], stage.b.of[k]);
    }
  }

  __device__ static void multiply(typename Core::Sums& sums, const Fragments& fragments) {
#pragma unroll
    for (const auto& column : fragments) Core::multiply(sums, column);
  }
};

}  // namespace yoke::detail::cuda

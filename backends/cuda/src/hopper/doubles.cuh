#pragma once

// DGEMM's parts of the Pipeline, on FP64 tensor cores.
//
// The accelerator fills a slab if the operand is aligned, and else the producers' threads do.

#include "gemm/double_cores.cuh"
#include "hopper/pipeline.cuh"

namespace yoke::detail::cuda {

inline constexpr int box_line = box_line_bytes / sizeof(double);

template <int Rows, int Depth, bool AlongK>
struct DoubleSlab : SwizzledSlab<double, Rows, Depth, AlongK> {
  using Layout = SwizzledSlab<double, Rows, Depth, AlongK>;
  using Layout::boxes;
  using Layout::bytes;
  using Layout::line_offset;
  using Layout::lines;

  __device__ static void load(SharedAddress slab, const TensorMap& map, int row, int k, int matrix,
                              SharedAddress barrier) {
    expect_bytes(barrier, bytes);
#pragma unroll
    for (int box = 0; box < boxes; ++box) {
      load_box(slab + line_offset(0, box * box_line), map,
               {(AlongK ? k : row) + box * box_line, AlongK ? row : k, matrix}, barrier);
    }
  }
};

/// One thread's part in copying a panel's slabs. It keeps its addresses, since working them out for
/// each slab would make the producers slower than the tensor cores. Rows past the panel's end are
/// left as they are, and their sums are never written.
template <class Slab>
class DoubleLoader {
  static constexpr int lines_per_pass = warpgroup_size / box_line;

 public:
  __device__ DoubleLoader(const Matrix<const double>& panel, Index offset, Index row, Index k) {
    const unsigned thread = opaque(threadIdx.x);
    const auto line = static_cast<int>(thread / box_line);
    const auto element = static_cast<int>(thread % box_line);
    row += Slab::along_k ? line : element;
    source_ = panel.at(row, k + (Slab::along_k ? element : line)) + offset;
    mine_ = Slab::line_offset(line, element);
    rows_left_ = static_cast<int>(smaller(panel.rows - row, Index{Slab::rows}));
  }

  __device__ void copy(const Matrix<const double>& panel, SharedAddress slab, int depth,
                       const double* padding) const {
    const Matrix<const double> from = Slab::along_k ? panel : panel.transposed();
    const double* source = source_;
    const int rows_left = opaque(rows_left_);
    const auto copy_line = [&](int line, Index stride, int k_left) {
#pragma unroll
      for (int element = 0; element < Slab::line_elements; element += box_line) {
        const bool has_k = (Slab::along_k ? element : line) < k_left;
        copy_async(slab + mine_ + line * box_line_bytes + Slab::line_offset(0, element),
                   has_k ? source + element * stride : padding,
                   (Slab::along_k ? line : element) < rows_left);
      }
      source = opaque(source + lines_per_pass * from.row_stride);
    };
    if (depth == Slab::depth && from.column_stride == 1) {
#pragma unroll
      for (int line = 0; line < Slab::lines; line += lines_per_pass)
        copy_line(line, 1, Slab::depth);
    } else {
      const unsigned thread = opaque(threadIdx.x);
      const auto k = static_cast<int>(Slab::along_k ? thread % box_line : thread / box_line);
#pragma unroll 1
      for (int line = 0; line < Slab::lines; line += lines_per_pass) {
        copy_line(line, opaque(from.column_stride), depth - k);
      }
    }
  }

  __device__ void advance(const Matrix<const double>& panel) {
    source_ += Slab::depth * panel.column_stride;
  }

 private:
  const double* source_;
  unsigned mine_;
  int rows_left_;
};

template <int Rows, int Columns, int WarpRows, int WarpColumns, int Depth, int Stages,
          int ResidentBlocks, int Chunk, bool AAlongK, bool BAlongK>
struct DoubleKernel {
  using Element = double;
  static constexpr int depth = Depth;
  using ASlab = DoubleSlab<Rows, depth, AAlongK>;
  using BSlab = DoubleSlab<Columns, depth, BAlongK>;
  using Core = DoubleCores<MmaM16N8K4, ASlab, BSlab, Rows, Columns, WarpRows, WarpColumns>;
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int stages = Stages;
  static constexpr int resident_blocks = ResidentBlocks;
  static constexpr int chunk = Chunk;
  static constexpr int steps = chunk / Core::step_depth;
  static constexpr int stage_bytes = ASlab::bytes + BSlab::bytes;

  using Fragments = typename Core::Fragments;

  struct Sources {
    explicit Sources(const ProductJob<double>& job) {
      const auto map = [&](TensorMap& to, Matrix<const double> panel, Index stride, int lines) {
        const auto made =
            make_tensor_map(lines_of(panel, stride != 0 ? job.batch.count : 1, stride), lines);
        to = made.value_or(TensorMap{});
        return made.has_value();
      };
      a_mapped = map(a, job.a, job.batch.a_stride, ASlab::lines);
      b_mapped = map(b, job.b.transposed(), job.batch.b_stride, BSlab::lines);
      fillers = a_mapped && b_mapped && job.a.columns % chunk == 0 ? 1 : warpgroup_size;
    }

    TensorMap a;
    TensorMap b;
    bool a_mapped;
    bool b_mapped;
    unsigned fillers;
  };

  struct Producer {
    __device__ Producer(const ProductJob<double>& job, const WorkTile& work_tile, Index first_k)
        : a(job.a, work_tile.member * job.batch.a_stride, work_tile.row, first_k),
          b(job.b.transposed(), work_tile.member * job.batch.b_stride, work_tile.column, first_k),
          row(static_cast<int>(work_tile.row)),
          column(static_cast<int>(work_tile.column)),
          member(static_cast<int>(work_tile.member)),
          k(static_cast<unsigned>(first_k)) {}

    __device__ void fill(const Sources& sources, const ProductJob<double>& job, SharedAddress stage,
                         SharedAddress barrier, int count) {
      // The accelerator pads with +0, which suits only B.
      const bool maps_a = sources.a_mapped && count % chunk == 0;
      if (!maps_a) a.copy(job.a, stage, count, paddings<double>);
      if (!sources.b_mapped)
        b.copy(job.b.transposed(), stage + ASlab::bytes, count, paddings<double> + 1);
      if (threadIdx.x == 0) {
        if (maps_a) {
          ASlab::load(stage, sources.a, row, static_cast<int>(k),
                      job.batch.a_stride != 0 ? member : 0, barrier);
        }
        if (sources.b_mapped) {
          BSlab::load(stage + ASlab::bytes, sources.b, column, static_cast<int>(k),
                      job.batch.b_stride != 0 ? member : 0, barrier);
        }
      }
      a.advance(job.a);
      b.advance(job.b.transposed());
      k += depth;
    }

    DoubleLoader<ASlab> a;
    DoubleLoader<BSlab> b;
    // A mapped panel's coordinates have 31 bits.
    int row;
    int column;
    int member;
    unsigned k;
  };

  __device__ static void read(const Core& core, Fragments& fragments, const std::byte* stage,
                              int chunk_number, int step) {
    core.read(fragments, stage + chunk_number * ASlab::offset(0, chunk),
              stage + ASlab::bytes + chunk_number * BSlab::offset(0, chunk),
              step * Core::step_depth);
  }

  __device__ static void multiply(typename Core::Sums& sums, const Fragments& fragments) {
    Core::multiply(sums, fragments);
  }
};

}  // namespace yoke::detail::cuda

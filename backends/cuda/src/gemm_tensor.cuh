#pragma once

// DGEMM on Hopper's FP64 tensor cores.
//
// A block walks along k in slabs, which asynchronous copies bring into a ring of shared-memory
// stages, laid out as they lie in global memory. Each warp owns a patch of 16x8 products. It reads
// the fragments of the next step while the tensor cores work on this one, and the block's one
// barrier per slab falls before the last step, so that there is work in flight across it.

#include "gemm_tile.cuh"
#include "hopper.cuh"
#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {

template <int Rows, int Columns, int Depth, int WarpRows, int WarpColumns, int Stages, int Step,
          int BlocksPerMultiprocessor>
struct TensorShape {
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int depth = Depth;
  static constexpr int warp_rows = WarpRows;
  static constexpr int warp_columns = WarpColumns;
  static constexpr int stages = Stages;
  static constexpr int step = Step;  ///< The k of one instruction.
  static constexpr int resident_blocks = BlocksPerMultiprocessor;
  static constexpr int threads = Rows / WarpRows * (Columns / WarpColumns) * warp_size;
};

/// One panel's slabs in shared memory, and the copies that fill them. A line is a row if the panel
/// lies along k, and else a column. Rows past the panel's end are left as they are, and their sums
/// are never written.
template <int Rows, class Shape, bool AlongK, bool Packed>
class SlabRing {
  static constexpr int line_length = AlongK ? Shape::depth : Rows;
  static constexpr int lines = AlongK ? Rows : Shape::depth;

  /// Half a warp reads 4 elements of 4 lines. A pitch of 4 modulo 16 puts them in different banks.
  static constexpr int pitch = line_length + 4;

  static constexpr int width = Packed ? 2 : 1;
  static constexpr int threads_per_line = line_length / width;
  static constexpr int lines_per_pass = Shape::threads / threads_per_line;
  static constexpr int passes = lines / lines_per_pass;
  static_assert(passes * Shape::threads * width == Rows * Shape::depth);

 public:
  static constexpr int stage_size = lines * pitch;

  __device__ static int offset(int row, int k) {
    return AlongK ? row * pitch + k : k * pitch + row;
  }

  __device__ SlabRing(const Matrix<const double>& panel, double* shared, double padding)
      : source_(panel.at(row_of(0), k_of(0))),
        pass_stride_(lines_per_pass * (AlongK ? panel.row_stride : panel.column_stride)),
        slab_stride_(Shape::depth * (Packed && AlongK ? 1 : panel.column_stride)),
        target_(shared + offset(row_of(0), k_of(0))),
        rows_(static_cast<int>(panel.rows)),
        padding_(padding) {}

  /// Starts part `part` of `Parts` of the copies of a whole slab.
  template <int Parts>
  __device__ void copy_part(int stage, int part) {
#pragma unroll
    for (int pass = part * passes / Parts; pass < (part + 1) * passes / Parts; ++pass) {
      if (row_of(pass) < rows_) {
        copy_async<8 * width>(target(stage, pass), source_ + pass * pass_stride_);
      }
    }
    if (part == Parts - 1) source_ += slab_stride_;
  }

  /// Starts the copies of the last slab, of which only `k_left` columns exist.
  __device__ void copy_tail(int stage, int k_left) const {
#pragma unroll 1
    for (int pass = 0; pass < passes; ++pass) {
      if (row_of(pass) >= rows_) break;
      for (int j = 0; j < width; ++j) {
        if (k_of(pass) + (AlongK ? j : 0) < k_left) {
          copy_async<8>(target(stage, pass) + j, source_ + pass * pass_stride_ + j);
        } else {
          target(stage, pass)[j] = padding_;
        }
      }
    }
  }

 private:
  __device__ static int line(int pass) {
    return static_cast<int>(threadIdx.x / threads_per_line) + pass * lines_per_pass;
  }
  __device__ static int within() {
    return static_cast<int>(threadIdx.x % threads_per_line) * width;
  }
  __device__ static int row_of(int pass) { return AlongK ? line(pass) : within(); }
  __device__ static int k_of(int pass) { return AlongK ? within() : line(pass); }

  __device__ double* target(int stage, int pass) const {
    return target_ + stage * stage_size + pass * lines_per_pass * pitch;
  }

  const double* source_;
  Index pass_stride_;
  Index slab_stride_;
  double* target_;
  int rows_;
  double padding_;
};

template <class Shape, class How>
struct TensorRings {
  using A = SlabRing<Shape::rows, Shape, How::a_along_k, How::packed>;
  using B = SlabRing<Shape::columns, Shape, How::b_along_k, How::packed>;

  static constexpr std::size_t shared_bytes =
      Shape::stages * (A::stage_size + B::stage_size) * sizeof(double);
};

template <class Shape, class How>
__global__ void __launch_bounds__(Shape::threads, Shape::resident_blocks)
    tensor_gemm_kernel(const __grid_constant__ ChainedProduct<double> product) {
  using ARing = typename TensorRings<Shape, How>::A;
  using BRing = typename TensorRings<Shape, How>::B;
  constexpr int down = Shape::warp_rows / 16;
  constexpr int across = Shape::warp_columns / 8;
  constexpr int steps = Shape::depth / Shape::step;
  constexpr int quads = Shape::step / 4;
  extern __shared__ Packet<double> shared[];
  double* a_shared = shared[0].of;
  double* b_shared = a_shared + Shape::stages * ARing::stage_size;

  const Tile<double> tile = my_tile<Shape>(product);
  ARing a_ring(tile.a, a_shared, -0.0);
  BRing b_ring(tile.b, b_shared, 0.0);

  const int warp_row = warp_id() / (Shape::columns / Shape::warp_columns) * Shape::warp_rows;
  const int warp_column = warp_id() % (Shape::columns / Shape::warp_columns) * Shape::warp_columns;
  const int group = lane_id() / 4;
  const int member = lane_id() % 4;
  const double* a_mine = a_shared + ARing::offset(warp_row + group, member);
  const double* b_mine = b_shared + BRing::offset(warp_column + group, member);

  double sums[down][across][4] = {};
  double a[2][down][2 * quads];
  double b[2][across][quads];
  const auto read = [&](int stage, int step) {
#pragma unroll
    for (int quad = 0; quad < quads; ++quad) {
      const int k = step * Shape::step + 4 * quad;
#pragma unroll
      for (int i = 0; i < 2 * down; ++i) {
        a[step % 2][i / 2][2 * quad + i % 2] =
            a_mine[stage * ARing::stage_size + ARing::offset(8 * i, k)];
      }
#pragma unroll
      for (int j = 0; j < across; ++j) {
        b[step % 2][j][quad] = b_mine[stage * BRing::stage_size + BRing::offset(8 * j, k)];
      }
    }
  };
  const auto copy_slab = [&](int stage, Index k_left) {
    if (k_left >= Shape::depth) {
      a_ring.template copy_part<1>(stage, 0);
      b_ring.template copy_part<1>(stage, 0);
    } else if (k_left > 0) {
      a_ring.copy_tail(stage, static_cast<int>(k_left));
      b_ring.copy_tail(stage, static_cast<int>(k_left));
    }
  };
  int current = 0;
  int vacant = Shape::stages - 1;
  const auto await_slab = [&] {
    wait_for_copies<Shape::stages - 2>();
    __syncthreads();
    read(current, 0);
  };
  // Multiplies the current slab. `copy(step)` refills the vacant stage meanwhile.
  const auto multiply = [&](const auto& copy) {
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      if (step + 1 < steps) {
        read(current, step + 1);
        copy(step);
      } else {
        commit_copies();
        vacant = current;
        current = current + 1 == Shape::stages ? 0 : current + 1;
        await_slab();
      }
#pragma unroll
      for (int i = 0; i < down; ++i) {
#pragma unroll
        for (int j = 0; j < across; ++j) multiply_add(sums[i][j], a[step % 2][i], b[step % 2][j]);
      }
    }
  };

  constexpr int lead = (Shape::stages - 1) * Shape::depth;
  Index k_left = tile.a.columns;
#pragma unroll 1
  for (int stage = 0; stage < Shape::stages - 1; ++stage) {
    copy_slab(stage, k_left - stage * Shape::depth);
    commit_copies();
  }
  await_slab();
  for (; k_left >= lead + Shape::depth; k_left -= Shape::depth) {
    multiply([&](int step) {
      a_ring.template copy_part<steps - 1>(vacant, step);
      b_ring.template copy_part<steps - 1>(vacant, step);
    });
  }
#pragma unroll 1
  for (; k_left > 0; k_left -= Shape::depth) {
    copy_slab(vacant, k_left - lead);
    multiply([](int) {});
  }

  const TileWriter<Shape, double> writer(product);
#pragma unroll
  for (int i = 0; i < 2 * down; ++i) {
#pragma unroll
    for (int j = 0; j < across; ++j) {
      const double* pair = &sums[i / 2][j][2 * (i % 2)];
      writer.write(warp_row + 8 * i + group, warp_column + 8 * j + 2 * member,
                   {{pair[0], pair[1]}});
    }
  }
}

template <class Shape, class How>
void launch_tensor_gemm(Queue& queue, const ChainedProduct<double>& product) {
  launch(queue, tensor_gemm_kernel<Shape, How>,
         tile_grid<Shape>(product, TensorRings<Shape, How>::shared_bytes), product);
}

}  // namespace yoke::detail::cuda

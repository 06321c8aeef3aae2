#pragma once

// GEMM on 16-bit numbers with `wgmma`, for themselves and for `Math::fast`.
//
// Blocks stay resident. One thread feeds a Ring through the tensor memory accelerator, in slabs of
// 64 along k, and two warpgroups each multiply 64 rows of a tile of 128. The blocks of a cluster
// take tiles above each other, and each fetches a part of B's slab for all. A warp's sums leave
// through shared memory of its own, 64 columns at a time.
//
// A split product has two planes per operand, a high and a low one. It takes three products per
// slab, and moves their sum to ordinary registers, because tensor cores truncate as they add.

#include "gemm/staged_rows.cuh"
#include "hopper/ring.cuh"
#include "hopper/wgmma.cuh"

namespace yoke::detail::cuda {

template <Half In, int Columns, int Planes, int StageCount, int ClusterBlocks>
struct HalfShape {
  using Input = In;
  static constexpr int rows = 2 * half_box;
  static constexpr int columns = Columns;
  static constexpr int planes = Planes;
  static constexpr int cluster_blocks = ClusterBlocks;
  static constexpr int consumer_warps = 8;
  static constexpr int threads = 3 * warpgroup_size;
  static constexpr int a_bytes = rows * box_line_bytes;
  static constexpr int plane_bytes = a_bytes + Columns * box_line_bytes;
  static constexpr int staging_bytes = 16 * half_box * sizeof(float);  ///< A warp's.

  using Stages = Ring<StageCount, Planes * plane_bytes, consumer_warps * staging_bytes>;
};

template <class Shape, class Job>
struct HalfPipeline {
  using Stages = typename Shape::Stages;
  using Out = typename Job::Output;
  using Sums = float[Shape::columns / 2];
  static constexpr int cluster_blocks = Shape::cluster_blocks;

  TensorMap a;
  TensorMap b;
  TensorMap c;
  bool a_along_k;
  bool b_along_k;
  bool c_mapped;
  ChainedProduct<Job> product;
  TileOrder order;  ///< Of the clusters' tiles.
  SplitScales split;

  __device__ static unsigned rank() { return blockIdx.x % cluster_blocks; }

  /// Calls `visit(work_tile, slabs)` for each of this block's work tiles.
  template <class Visit>
  __device__ void for_each_work_tile(const Visit& visit) const {
#pragma unroll 1
    for (unsigned number = blockIdx.x / cluster_blocks; number < order.count();
         number += gridDim.x / cluster_blocks) {
      WorkTile work_tile = order.at(number);
      work_tile.row += rank() * Shape::rows;
      visit(work_tile, static_cast<int>(ceil_div(chain_depth(product, work_tile.chain), half_box)));
    }
  }

  __device__ void produce() const {
    constexpr int my_b_boxes = Shape::columns / half_box / cluster_blocks;
    Stages ring;
    for_each_work_tile([&](const WorkTile& work_tile, int slabs) {
      auto k = static_cast<int>(work_tile.chain * product.chain_length);
      for (; slabs > 0; --slabs, k += half_box, ring.advance()) {
        const auto corner = [&](bool along_k, Index first_row, int box, int plane) {
          const int row = static_cast<int>(first_row) + box * half_box;
          return BoxCorner{along_k ? k : row, along_k ? row : k, plane};
        };
        ring.await_emptied();
        expect_bytes(ring.filled(), Shape::planes * Shape::plane_bytes);
#pragma unroll
        for (int plane = 0; plane < Shape::planes; ++plane) {
          const SharedAddress boxes = ring.address() + plane * Shape::plane_bytes;
          for (int box = 0; box < Shape::rows / half_box; ++box) {
            load_box(boxes + box * half_box_bytes, a, corner(a_along_k, work_tile.row, box, plane),
                     ring.filled());
          }
          for (int i = 0; i < my_b_boxes; ++i) {
            const int box = static_cast<int>(rank()) * my_b_boxes + i;
            const SharedAddress to = boxes + Shape::a_bytes + box * half_box_bytes;
            const BoxCorner from = corner(b_along_k, work_tile.column, box, plane);
            if constexpr (cluster_blocks > 1) {
              load_box_for_cluster(to, b, from, ring.filled(), cluster_blocks);
            } else {
              load_box(to, b, from, ring.filled());
            }
          }
        }
        arrive(ring.filled());
      }
    });
  }

  /// Tells every block that fills this stage that the warp is done with it.
  __device__ static void release(SharedAddress emptied) {
    if constexpr (cluster_blocks > 1) {
      if (lane_id() < cluster_blocks) arrive_in_block(emptied, lane_id());
    } else {
      if (lane_id() == 0) arrive(emptied);
    }
  }

  template <bool AAlongK, bool BAlongK>
  __device__ static void start_slab(Sums& sums, SharedAddress stage, int warp, int a_plane,
                                    int b_plane, bool add) {
    const SharedAddress a_box = stage + a_plane * Shape::plane_bytes + warp / 4 * half_box_bytes;
    const SharedAddress b_boxes = stage + b_plane * Shape::plane_bytes + Shape::a_bytes;
#pragma unroll
    for (int step = 0; step < half_box / wgmma_depth; ++step) {
      start_product<typename Shape::Input, AAlongK, BAlongK>(
          sums, describe_operand<AAlongK>(a_box, step), describe_operand<BAlongK>(b_boxes, step),
          add || step > 0);
    }
  }

  template <bool AAlongK, bool BAlongK>
  __device__ static void multiply(Sums& sums, Stages& ring, int warp, int slabs) {
    if constexpr (Shape::planes == 1) {
      SharedAddress previous = 0;
#pragma unroll 1
      for (int slab = 0; slab < slabs; ++slab, ring.advance()) {
        ring.await_filled();
        begin_products();
        start_slab<AAlongK, BAlongK>(sums, ring.address(), warp, 0, 0, true);
        end_products();
        await_products<1>();
        if (slab > 0) release(previous);
        previous = ring.emptied();
      }
      await_products<0>();
      pin(sums);
      if (slabs > 0) release(previous);
    } else {
      Sums part = {};
#pragma unroll 1
      for (int slab = 0; slab < slabs; ++slab, ring.advance()) {
        ring.await_filled();
        begin_products();
        // The small products come first, while truncation takes little from them.
        start_slab<AAlongK, BAlongK>(part, ring.address(), warp, 1, 0, false);
        start_slab<AAlongK, BAlongK>(part, ring.address(), warp, 0, 1, true);
        start_slab<AAlongK, BAlongK>(part, ring.address(), warp, 0, 0, true);
        end_products();
        await_products<0>();
        pin(part);
        release(ring.emptied());
#pragma unroll
        for (int i = 0; i < Shape::columns / 2; ++i) sums[i] += part[i];
        pin(part);
      }
    }
  }

  /// Rounds alpha times the sums, and leaves their writing to the accelerator.
  __device__ void store_boxes(const Sums& sums, const WorkTile& work_tile, int warp,
                              float alpha) const {
    const SharedAddress staging = shared_address(Stages::extra()) + warp * Shape::staging_bytes;
#pragma unroll
    for (int box = 0; box < Shape::columns / half_box; ++box) {
      const SharedAddress buffer = staging + box % 2 * (Shape::staging_bytes / 2);
      if (lane_id() == 0) await_box_reads<1>();
      __syncwarp();
#pragma unroll
      for (int packet = 0; packet < 8; packet += 2) {
        const float* mine = sums + 32 * box + 4 * packet;
        unsigned pairs[4];
        for (int i = 0; i < 4; ++i) {
          pairs[i] = round_pair<Out>(alpha * mine[2 * i], alpha * mine[2 * i + 1]);
        }
        const int row = lane_id() % 16;
        store_matrices(buffer + row * box_line_bytes + ((packet + lane_id() / 16) ^ row % 8) * 16,
                       pairs);
      }
      publish_shared();
      __syncwarp();
      if (lane_id() == 0) {
        store_box(buffer, c,
                  {static_cast<int>(work_tile.column) + box * half_box,
                   static_cast<int>(work_tile.row) + 16 * warp, 0});
      }
    }
  }

  __device__ void write(const Sums& sums, const WorkTile& work_tile, int warp) const {
    const TileWriter<Job> writer(product, work_tile);
    auto* staging = reinterpret_cast<float*>(Stages::extra() + warp * Shape::staging_bytes);
#pragma unroll
    for (int left = 0; left < Shape::columns; left += half_box) {
      write_staged<half_box>(writer, work_tile, {staged_rows * warp, left}, sums + left / 2,
                             staging, Shape::planes > 1 ? &split : nullptr);
    }
  }

  __device__ void consume(int warp) const {
    Stages ring;
    for_each_work_tile([&](const WorkTile& work_tile, int slabs) {
      Sums sums = {};
      if (a_along_k) {
        b_along_k ? multiply<true, true>(sums, ring, warp, slabs)
                  : multiply<true, false>(sums, ring, warp, slabs);
      } else {
        b_along_k ? multiply<false, true>(sums, ring, warp, slabs)
                  : multiply<false, false>(sums, ring, warp, slabs);
      }
      if constexpr (Half<Out>) {
        const Epilogue<float> epilogue(product.job);
        if (c_mapped && epilogue.beta == 0 && epilogue.alpha != 0) {
          return store_boxes(sums, work_tile, warp, epilogue.alpha);
        }
      }
      write(sums, work_tile, warp);
    });
    if (lane_id() == 0) await_box_reads<0>();
  }
};

template <class Shape, class Job>
__global__ void __launch_bounds__(Shape::threads, 1) __cluster_dims__(Shape::cluster_blocks, 1, 1)
    half_kernel(const __grid_constant__ HalfPipeline<Shape, Job> pipeline) {
  if (Shape::planes > 1 && *pipeline.split.servable == 0) return;
  if (threadIdx.x == 0) Shape::Stages::make(1, Shape::consumer_warps * Shape::cluster_blocks);
  synchronize_cluster();
  if (threadIdx.x < warpgroup_size) {
    shrink_registers<40>();
    if (threadIdx.x == 0) pipeline.produce();
  } else {
    grow_registers<232>();
    // The shuffle tells the compiler that a warp's threads agree, as `wgmma`'s operands must.
    pipeline.consume(__shfl_sync(whole_warp, warp_id(), 0) - warpgroup_size / warp_size);
  }
  // A block's shared memory must last while another may still arrive at its barriers.
  if constexpr (Shape::cluster_blocks > 1) synchronize_cluster();
}

template <class In>
std::optional<TensorMap> map_panel(const Panel<In>& panel, int planes) {
  const Matrix<const In> lines = panel.along_k ? panel.matrix : panel.matrix.transposed();
  return make_tensor_map({lines.data, sizeof(In), lines.columns, lines.rows, lines.column_stride,
                          lines.row_stride, planes, panel.next},
                         half_box);
}

/// False, with nothing queued, if the accelerator cannot read a panel.
template <class Shape, class Job, class In = typename Shape::Input>
bool launch_halves(Queue& queue, const ChainedProduct<Job>& product, const Panel<In>& a,
                   const Panel<In>& b, const SplitScales& split = {}) {
  const auto a_map = map_panel(a, Shape::planes);
  const auto b_map = map_panel(b, Shape::planes);
  if (!a_map || !b_map) return false;
  const auto& c = product.job.c;
  // The accelerator writes whole packets.
  const bool mappable = Half<typename Job::Output> && product.chains == 1 && c.columns % 8 == 0;
  const auto c_map = mappable ? make_tensor_map(lines_of(c), 16) : std::nullopt;
  const TileOrder order(product, Shape::rows * Shape::cluster_blocks, Shape::columns);
  const Index clusters =
      smaller(Index{order.count()}, Index{queue.multiprocessors() / Shape::cluster_blocks});
  LaunchShape shape = linear_shape(clusters * Shape::cluster_blocks, Shape::threads);
  shape.shared_bytes = Shape::Stages::bytes;
  launch(queue, half_kernel<Shape, Job>, shape,
         {*a_map, *b_map, c_map.value_or(TensorMap{}), a.along_k, b.along_k, c_map.has_value(),
          product, order, split});
  return true;
}

}  // namespace yoke::detail::cuda

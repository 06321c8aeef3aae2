#pragma once

// What the GEMM kernels share: which tile a block takes, and how it writes the result.
//
// Both operands are seen as panels whose rows are the tile's rows (A) or columns (B), and whose
// columns are k. Past the end of k, A is padded with −0 and B with +0. Adding their product, −0,
// changes no accumulator, not even one that is −0 itself.

#include "kernels.hpp"
#include "packet.cuh"
#include "yoke/cuda/launch.cuh"

namespace yoke::detail::cuda {

/// One block's share of a product.
template <class T>
struct Tile {
  Matrix<const T> a;  ///< Tile rows by k.
  Matrix<const T> b;  ///< Tile columns by k.
};

struct Corner {
  Index row;
  Index column;
};

/// Blocks that run together take a patch of C this many tiles high, so their panels meet in L2.
inline constexpr unsigned patch_height = 8;

template <class Shape, class T>
__device__ Corner tile_corner(const Matrix<T>& c) {
  const auto down = static_cast<unsigned>(pieces(c.rows, Shape::rows));
  const auto across = static_cast<unsigned>(pieces(c.columns, Shape::columns));
  const unsigned top = blockIdx.x / across / patch_height * patch_height;
  const unsigned height = smaller(down - top, patch_height);
  const unsigned within = blockIdx.x - top * across;
  return {Index{top + within % height} * Shape::rows, Index{within / height} * Shape::columns};
}

/// This block's panels. They have no columns when alpha is 0.
template <class Shape, class T>
__device__ Tile<T> my_tile(const ChainedProduct<T>& product) {
  const ProductJob<T>& job = product.job;
  const Corner corner = tile_corner<Shape>(job.c);
  const Index first = blockIdx.y * product.chain_length;
  const Index depth =
      job.alpha.get() == 0 ? 0 : smaller(product.chain_length, job.a.columns - first);
  return {
      job.a.block(corner.row, first, smaller(job.c.rows - corner.row, Index{Shape::rows}), depth),
      job.b.transposed().block(corner.column, first,
                               smaller(job.c.columns - corner.column, Index{Shape::columns}),
                               depth)};
}

/// Writes this block's sums to C, or raw to the workspace when there are several chains.
template <class Shape, class T>
class TileWriter {
 public:
  __device__ explicit TileWriter(const ChainedProduct<T>& product)
      : scaling_(product.job), c_(product.job.c) {
    const Corner corner = tile_corner<Shape>(c_);
    if (product.chains > 1) {
      c_ = {product.partial + blockIdx.y * c_.rows * c_.columns, c_.rows, c_.columns, c_.columns,
            1};
      scaling_.alpha = 1;
      scaling_.beta = 0;
    }
    c_ = c_.block(corner.row, corner.column, c_.rows - corner.row, c_.columns - corner.column);
    packed_ = packs(c_.data, c_.column_stride, c_.row_stride);
  }

  /// Writes neighbours in a row of the tile, as far as they are inside C.
  __device__ void write(int row, int column, Packet<T> sums) const {
    constexpr int width = packet_width<T>;
    if (row >= c_.rows) return;
    if (packed_ && column + width <= c_.columns) {
      T* c = c_.data + row * c_.row_stride + column;
      const Packet<T> old = scaling_.beta == 0 ? Packet<T>{} : load_packet<width>(c);
      for (int j = 0; j < width; ++j) sums.of[j] = scaling_(sums.of[j], &old.of[j]);
      store_packet(sums, c);
    } else {
      for (int j = 0; j < width; ++j) {
        T* c = c_.at(row, column + j);
        if (column + j < c_.columns) *c = scaling_(sums.of[j], c);
      }
    }
  }

 private:
  Scaling<T> scaling_;
  Matrix<T> c_;
  bool packed_;
};

/// How the panels lie in memory, which decides how a kernel loads them.
template <bool AAlongK, bool BAlongK, bool Packed>
struct Access {
  static constexpr bool a_along_k = AAlongK;
  static constexpr bool b_along_k = BAlongK;
  static constexpr bool packed = Packed;  ///< Both can be loaded as whole packets.
};

template <class T>
bool panel_packs(const Matrix<const T>& panel) {
  if (panel.lies_by_rows()) return packs(panel.data, panel.column_stride, panel.row_stride);
  return packs(panel.data, panel.row_stride, panel.column_stride) &&
         panel.rows % packet_width<T> == 0;
}

/// Calls `run` with the job's Access.
template <class T, class Run>
void with_access(const ProductJob<T>& job, const Run& run) {
  const Matrix<const T> b = job.b.transposed();
  const auto choose = [](bool flag, const auto& next) {
    flag ? next(std::true_type{}) : next(std::false_type{});
  };
  choose(job.a.lies_by_rows(), [&]<class A>(A) {
    choose(b.lies_by_rows(), [&]<class B>(B) {
      choose(panel_packs(job.a) && panel_packs(b),
             [&]<class P>(P) { run(Access<A::value, B::value, P::value>{}); });
    });
  });
}

template <class Shape, class T>
Index tile_count(const Matrix<T>& c) {
  return pieces(c.rows, Shape::rows) * pieces(c.columns, Shape::columns);
}

/// Whether large tiles would give most multiprocessors work, and be mostly inside C.
template <class Shape, class T>
bool fills(Queue& queue, const ChainedProduct<T>& product) {
  const Matrix<T>& c = product.job.c;
  return 4 * tile_count<Shape>(c) * product.chains >= Index{3} * queue.multiprocessors() &&
         2 * c.rows > Shape::rows && 2 * c.columns > Shape::columns;
}

template <class Shape, class T>
LaunchShape tile_grid(const ChainedProduct<T>& product, std::size_t shared_bytes) {
  return {dim3(static_cast<unsigned>(tile_count<Shape>(product.job.c)),
               static_cast<unsigned>(product.chains)),
          dim3(Shape::threads), shared_bytes};
}

}  // namespace yoke::detail::cuda

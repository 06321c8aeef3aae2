#pragma once

// What the tiled GEMM kernels share: where a work tile lies, and how its sums are written.
//
// A slab is the part of k that a block holds in shared memory at once: CUTLASS's k-tile.
// Both operands are seen as panels whose rows are the tile's rows (A) or columns (B), and whose
// columns are k. Past the end of k, A is padded with −0 and B with +0. Adding their product, −0,
// changes no accumulator, not even one that is −0 itself.

#include "gemm/cost.hpp"
#include "gemm/product.hpp"
#include "gemm/ptx.cuh"
#include "packet.cuh"
#include "yoke/cuda/tiling.hpp"
#include "yoke/cuda/warp.cuh"

namespace yoke::detail::cuda {

/// One chain of one tile of one member of a batch.
struct WorkTile {
  unsigned member;
  unsigned chain;
  Index row;
  Index column;
};

/// Numbers the work tiles of a product. Neighbouring numbers take a patch of tiles, so that their
/// panels meet in L2.
class TileOrder {
 public:
  template <class Job>
  TileOrder(const ChainedProduct<Job>& product, int rows, int columns)
      : down_(static_cast<unsigned>(ceil_div(product.job.c.rows, rows))),
        rows_(rows),
        columns_(columns),
        patch_(ceil_div(product.job.c.columns, columns) * smaller(down_, unsigned{patch_height})),
        tiles_(ceil_div(product.job.c.columns, columns) * down_),
        chains_(product.chains),
        count_(static_cast<unsigned>(product.job.batch.count * product.chains * tiles_.divisor)) {}

  YOKE_FUNCTION unsigned count() const { return count_; }

  __device__ WorkTile at(unsigned number) const {
    unsigned patch = tiles_.split(number);
    const unsigned chain = chains_.split(number);
    const unsigned within = patch_.split(patch);
    const unsigned top = patch * patch_height;
    const unsigned height = smaller(down_ - top, unsigned{patch_height});
    return {number, chain, Index{top + within % height} * rows_, Index{within / height} * columns_};
  }

 private:
  static constexpr unsigned patch_height = 8;

  unsigned down_;
  int rows_;
  int columns_;
  Divider patch_;
  Divider tiles_;
  Divider chains_;
  unsigned count_;
};

template <class Job>
__device__ bool is_served(const ChainedProduct<Job>& product) {
  return product.served != nullptr && *product.served != 0;
}

/// The length of a chain. It is 0 when alpha is, so that A and B are not read.
template <class Job>
__device__ Index chain_depth(const ChainedProduct<Job>& product, unsigned chain) {
  if (product.job.alpha.get() == 0) return 0;
  return smaller(product.chain_length, product.job.a.columns - chain * product.chain_length);
}

/// A place in a tile.
struct Cell {
  int row;
  int column;
};

/// Writes a work tile's sums to C, or raw to the workspace when there are several chains. The sums
/// must be +0 when alpha is 0.
template <class Job>
class TileWriter {
  using T = typename Job::Sum;
  using Out = typename Job::Output;

 public:
  __device__ TileWriter(const ChainedProduct<Job>& product, const WorkTile& work_tile)
      : raw_(product.chains > 1) {
    const Job& job = product.job;
    constexpr Index most_side = 1024;
    rows_ = static_cast<int>(smaller(job.c.rows - work_tile.row, most_side));
    columns_ = static_cast<int>(smaller(job.c.columns - work_tile.column, most_side));
    pitch_ = raw_ ? job.c.columns : job.c.row_stride;
    step_ = raw_ ? 1 : job.c.column_stride;
    if (raw_) {
      const Index matrix = work_tile.chain * job.batch.count + work_tile.member;
      corner_ = product.partial + (matrix * job.c.rows + work_tile.row) * pitch_ + work_tile.column;
    } else {
      corner_ = job.c.at(work_tile.row, work_tile.column) + work_tile.member * job.batch.c_stride;
    }

    // Every case of the Epilogue is fma(alpha, sum, beta·old), with −0 for a term that is left out.
    const Epilogue<T> epilogue = raw_ ? Epilogue<T>({1}, {0}) : Epilogue<T>(job);
    reads_ = epilogue.beta != 0;
    alpha_ = epilogue.alpha != 0 ? epilogue.alpha : (reads_ ? -T{0} : T{0});
    beta_ = reads_ ? epilogue.beta : -T{0};
  }

  __device__ bool holds(Cell cell) const { return cell.row < rows_ && cell.column < columns_; }

  /// Writes `Count` packets, as far as they are inside C. `sums(i)` are neighbours in a row from
  /// `cell(i)`, whose column is a multiple of their number.
  template <int Count, class CellOf, class SumsOf>
  __device__ void write(const CellOf& cell, const SumsOf& sums) const {
    if constexpr (!std::is_same_v<Out, T>) {
      if (raw_) return write_as<T, Count>(cell, sums);
    }
    write_as<Out, Count>(cell, sums);
  }

  /// Whether packets of `Width` can go whole to elements of type `To`.
  template <int Width, class To = Out>
  __device__ bool packs() const {
    return step_ == 1 && (pitch_ | columns_) % Width == 0 &&
           reinterpret_cast<std::uintptr_t>(corner_) % (Width * sizeof(To)) == 0;
  }

  /// Whether `overwrite` serves, which takes a fraction of the instructions.
  __device__ bool overwrites() const {
    return !reads_ && step_ == 1 && (std::is_same_v<Out, T> || !raw_);
  }

  /// `write`, for single elements or if it `packs`. Addresses are relative to the first cell's, and
  /// so mostly constants.
  template <int Count, class CellOf, class SumsOf>
  __device__ void overwrite(const CellOf& cell, const SumsOf& sums) const {
    constexpr int width = sizeof(sums(0)) / sizeof(T);
    const Cell first = cell(0);
    Out* const origin = opaque(static_cast<Out*>(corner_) + first.row * pitch_ + first.column);
    __builtin_assume(__isGlobal(origin));
    const int rows_left = opaque(rows_ - first.row);
    const int columns_left = opaque(columns_ - first.column);
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const int down = cell(i).row - first.row;
      const int across = cell(i).column - first.column;
      const Packet<T, width> mine = sums(i);
      Packet<Out, width> values;
      for (int j = 0; j < width; ++j) values.of[j] = Out(alpha_ * mine.of[j]);
      if (down < rows_left && across < columns_left)
        store_packet(values, origin + down * pitch_ + across);
    }
  }

  /// `write`, for single elements or if it `packs`, where the output has the type of the sums.
  template <int Count, class CellOf, class SumsOf>
  __device__ void write_whole(const CellOf& cell, const SumsOf& sums) const {
    constexpr int width = sizeof(sums(0)) / sizeof(T);
    if (overwrites()) return overwrite<Count>(cell, sums);
    write_groups<T, width, Count>(cell, sums, width > 1 ? 1 : step_);
  }

 private:
  template <class To, int Count, class CellOf, class SumsOf>
  __device__ void write_as(const CellOf& cell, const SumsOf& sums) const {
    constexpr int width = sizeof(sums(0)) / sizeof(T);
    if (packs<width, To>()) return write_groups<To, width, Count>(cell, sums, 1);
    write_groups<To, 1, Count * width>(
        [&](int i) { return Cell{cell(i / width).row, cell(i / width).column + i % width}; },
        [&](int i) { return Packet<T, 1>{{sums(i / width).of[i % width]}}; }, step_);
  }

  /// A group's old values are all loaded before any is replaced, so that the loads overlap.
  template <class To, int Width, int Count, class CellOf, class SumsOf>
  __device__ void write_groups(const CellOf& cell, const SumsOf& sums, Index step) const {
    constexpr int group = smaller(smaller(Count, 8), int{64 / (Width * sizeof(T))});
    const auto address = [&](int i) {
      return static_cast<To*>(corner_) + (cell(i).row * pitch_ + cell(i).column * step);
    };
#pragma unroll
    for (int first = 0; first < Count; first += group) {
      Packet<To, Width> values[group] = {};
#pragma unroll
      for (int i = 0; i < group; ++i) {
        if (reads_ && holds(cell(first + i))) values[i] = load_packet<Width>(address(first + i));
      }
#pragma unroll
      for (int i = 0; i < group; ++i) {
        const Packet<T, Width> mine = sums(first + i);
        for (int j = 0; j < Width; ++j) {
          values[i].of[j] = To(yoke::fma(alpha_, mine.of[j], beta_ * values[i].of[j]));
        }
        if (holds(cell(first + i))) store_packet(values[i], address(first + i));
      }
    }
  }

  bool raw_;
  bool reads_;
  T alpha_;
  T beta_;
  void* corner_;
  Index pitch_;
  Index step_;
  int rows_;
  int columns_;
};

template <class Job>
Workload workload_of(const ChainedProduct<Job>& product, int slow_operands = 0) {
  constexpr int width = packet_width<typename Job::Sum>;
  const auto& c = product.job.c;
  const bool packed = product.chains > 1 || (c.column_stride == 1 && c.row_stride % width == 0);
  return {c.rows,
          c.columns,
          larger(product.job.a.columns, Index{1}),
          product.chain_length,
          product.job.batch.count,
          slow_operands,
          !packed || c.columns % width != 0};
}

/// Calls `run` with `std::true_type` or `std::false_type`.
template <class Run>
void with_flag(bool flag, const Run& run) {
  flag ? run(std::true_type{}) : run(std::false_type{});
}

/// Calls `run` with whether A's panel, and whether B's, lies along k in memory.
template <class Job, class Run>
void with_layouts(const Job& job, const Run& run) {
  with_flag(job.a.lies_by_rows(), [&](auto a) {
    with_flag(job.b.transposed().lies_by_rows(), [&](auto b) { run(a, b); });
  });
}

}  // namespace yoke::detail::cuda

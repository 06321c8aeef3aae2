#pragma once

#include "gemm/ptx.cuh"
#include "gemm/tile.cuh"

namespace yoke::detail::cuda {

/// One thread's part in carrying a panel's slabs to shared memory, in passes over their lines.
/// `Whole` slabs lie inside the panel and go in packets, with no checks. In others, doubles go one
/// by one with any strides, and 16-bit numbers go in packets that are padded with +0.
template <class Shape, class Slab, int Threads, bool Whole>
class SlabCopier {
  using T = typename Slab::Element;
  static constexpr int unit = Whole || Half<T> ? packet_width<T> : 1;
  static constexpr int threads_per_line = Slab::line_elements / unit;
  static constexpr int lines_per_pass = Threads / threads_per_line;
  static_assert(Threads % threads_per_line == 0 && Slab::lines % lines_per_pass == 0);

 public:
  static constexpr int passes = Slab::lines / lines_per_pass;

  /// `part` has the tile's rows. The first slab starts at its column `k`.
  __device__ SlabCopier(const Panel<T>& part, Index k, const double* padding)
      : padding_(padding), to_next_plane_(part.next) {
    const Matrix<const T>& matrix = part.matrix;
    const unsigned thread = opaque(threadIdx.x);
    const auto line = static_cast<int>(thread / threads_per_line);
    const auto element = static_cast<int>(thread % threads_per_line) * unit;
    const int row = Slab::along_k ? line : element;
    k_ = Slab::along_k ? element : line;
    rows_left_ = static_cast<int>(matrix.rows) - row;
    mine_ = Slab::line_offset(line, element);
    from_ = matrix.at(row, k + k_);
    to_next_pass_ = lines_per_pass * (Slab::along_k ? matrix.row_stride : matrix.column_stride);
    to_next_slab_ = Slab::depth * matrix.column_stride - (passes - 1) * to_next_pass_;
  }

  /// Starts the next pass, which is number `pass` of a slab that has `depth` columns.
  __device__ void copy(SharedAddress slab, int pass, int depth) {
    const int line = pass * lines_per_pass;
    const bool has_line = line < (Slab::along_k ? rows_left_ : depth - k_);
    const int elements = Slab::along_k ? depth - k_ : rows_left_;
#pragma unroll
    for (int plane = 0; plane < Shape::planes; ++plane) {
      const SharedAddress to =
          Slab::moved(slab + plane * Shape::plane_bytes, mine_, Slab::line_offset(line, 0));
      const T* from = from_ + plane * to_next_plane_;
      if constexpr (Whole) {
        copy_packet_async(to, from);
      } else if constexpr (Half<T>) {
        const int bytes = larger(smaller(elements, unit), 0) * int{sizeof(T)};
        copy_packet_async(to, from, has_line ? bytes : 0);
      } else {
        copy_async(to, has_line && elements > 0 ? from : padding_, true);
      }
    }
    from_ = opaque(from_ + (pass + 1 < passes ? to_next_pass_ : to_next_slab_));
  }

 private:
  const T* from_;
  const double* padding_;
  Index to_next_plane_;
  Index to_next_pass_;
  Index to_next_slab_;
  unsigned mine_;
  int rows_left_;
  int k_;
};

/// Fills stages with one slab after another. Past the end of k it fills them with padding.
template <class Shape, class ASlab, class BSlab, int Threads, bool Whole>
class StageFiller {
  using In = typename Shape::Input;

 public:
  __device__ StageFiller(const Panel<In>& a, const Panel<In>& b, Index k, Index depth)
      : a_(a, k, paddings<double>), b_(b, k, paddings<double> + 1), k_left_(depth - k) {}

  /// Starts one of `Shares` parts of a stage's copies, which are one group.
  template <int Shares>
  __device__ void fill(SharedAddress stage, int share) {
    const auto depth = static_cast<int>(smaller(larger(k_left_, Index{0}), Index{Shape::depth}));
    const auto copy = [&]<class Copier>(Copier& copier, SharedAddress slab) {
#pragma unroll
      for (int pass = 0; pass < Copier::passes; ++pass) {
        if (pass * Shares / Copier::passes == share) copier.copy(slab, pass, depth);
      }
    };
    copy(a_, stage);
    copy(b_, stage + ASlab::bytes);
    if (share + 1 < Shares) return;
    commit_copies();
    k_left_ -= Shape::depth;
  }

 private:
  SlabCopier<Shape, ASlab, Threads, Whole> a_;
  SlabCopier<Shape, BSlab, Threads, Whole> b_;
  Index k_left_;
};

}  // namespace yoke::detail::cuda

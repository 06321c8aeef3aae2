#pragma once

// DGEMM's parts of the Pipeline, on FP64 tensor cores.
//
// A slab lies in shared memory as it does in global memory, in the accelerator's boxes of lines of
// 16 doubles. The accelerator fills it if the operand is aligned, and else the producers' threads
// do. A tile's rows may go to the instruction in any order, and `paired_row` is one in which no
// read of either layout has a bank conflict.

#include "hopper/pipeline.cuh"

namespace yoke::detail::cuda {

inline constexpr int box_line = box_line_bytes / sizeof(double);

/// Of 16 rows, the instruction's rows g and g + 8 (or its column g of two products) are this one
/// and the next.
__device__ inline int paired_row(int g) { return 2 * (0x63417250 >> 4 * g & 7); }

/// A line is a row if the panel lies along k, and else a column.
template <int Rows, int Depth, bool AlongK>
struct DoubleSlab {
  static constexpr int lines = AlongK ? Rows : Depth;
  static constexpr int boxes = (AlongK ? Depth : Rows) / box_line;
  static constexpr int bytes = Rows * Depth * sizeof(double);

  __device__ static constexpr unsigned line_offset(int line, int element) {
    return (element / box_line * lines + line) * box_line_bytes +
           (element % box_line * 8 ^ line % 8 * 16);
  }

  __device__ static constexpr unsigned offset(int row, int k) {
    return AlongK ? line_offset(row, k) : line_offset(k, row);
  }

  /// Reads the element `row` rows and `k` columns from `mine`, an offset, and the one below it.
  /// Neither distance may carry into the other bits of `mine`'s row or column.
  __device__ static Packet<double> read_pair(const std::byte* slab, unsigned mine, int row, int k) {
    const auto at = [&](int down) {
      constexpr unsigned exchanged = box_line_bytes - 1;
      const unsigned distance = offset(row + down, k);
      return reinterpret_cast<const double*>(slab + (mine ^ (distance & exchanged)) +
                                             (distance & ~exchanged));
    };
    return AlongK ? Packet<double>{{*at(0), *at(1)}} : load_packet<2>(at(0));
  }

  __device__ static void load(SharedAddress slab, const TensorMap& map, int row, int k, int matrix,
                              SharedAddress barrier) {
    expect_bytes(barrier, bytes);
#pragma unroll
    for (int box = 0; box < boxes; ++box) {
      load_box(slab + line_offset(0, box * box_line), map,
               {(AlongK ? k : row) + box * box_line, AlongK ? row : k, matrix}, barrier);
    }
  }

  /// Rows past the panel's end are left as they are, and their sums are never written.
  __device__ static void copy(SharedAddress slab, const Matrix<const double>& part,
                              const double* padding) {
    constexpr int lines_per_pass = warpgroup_size / box_line;
    const Matrix<const double> from = AlongK ? part : part.transposed();
    const unsigned thread = opaque(threadIdx.x);
    const auto first_line = static_cast<int>(thread / box_line);
    const auto first_element = static_cast<int>(thread % box_line);
    const int lines_left = static_cast<int>(from.rows) - first_line;
    const int elements_left = static_cast<int>(from.columns) - first_element;
    const double* source = opaque(from.at(first_line, first_element));
    slab = opaque(slab + line_offset(first_line, first_element));
    const auto copy_line = [&](int line, Index stride, bool whole) {
#pragma unroll
      for (int element = 0; element < boxes * box_line; element += box_line) {
        const bool has_line = line < lines_left;
        const bool has_element = element < elements_left;
        const bool has_k = whole || (AlongK ? has_element : has_line);
        copy_async(slab + line * box_line_bytes + line_offset(0, element),
                   has_k ? source + element * stride : padding, AlongK ? has_line : has_element);
      }
      source = opaque(source + lines_per_pass * from.row_stride);
    };
    if (part.columns == Depth && from.column_stride == 1) {
#pragma unroll
      for (int line = 0; line < lines; line += lines_per_pass) copy_line(line, 1, true);
    } else {
#pragma unroll 1
      for (int line = 0; line < lines; line += lines_per_pass) {
        copy_line(line, from.column_stride, false);
      }
    }
  }
};

/// A warp's patch of 16x8 products.
template <class ASlab, class BSlab, int Rows, int Columns, int WarpRows, int WarpColumns>
class TensorCores {
  static constexpr int down = WarpRows / 16;
  static constexpr int across = WarpColumns / 8;

 public:
  /// The k of one instruction. Longer ones leave no registers for a second set of fragments.
  static constexpr int step_depth = 4;
  static constexpr int threads = Rows / WarpRows * (Columns / WarpColumns) * warp_size;

  using Sums = double[down * across][4];

  struct Fragments {
    double a[down][2];
    double b[across][1];
  };

  __device__ explicit TensorCores(int thread)
      : lane_(thread & (warp_size - 1)),
        top_(thread / warp_size / (Columns / WarpColumns) * WarpRows),
        left_(thread / warp_size % (Columns / WarpColumns) * WarpColumns),
        a_mine_(ASlab::offset(top_ + paired_row(lane_ / 4), lane_ % 4)),
        b_mine_(BSlab::offset(left_ + paired_row(lane_ / 4), lane_ % 4)) {}

  __device__ void read(Fragments& fragments, const std::byte* a, const std::byte* b, int k) const {
#pragma unroll
    for (int i = 0; i < down; ++i) {
      const Packet<double> pair = ASlab::read_pair(a, a_mine_, 16 * i, k);
      for (int half = 0; half < 2; ++half) fragments.a[i][half] = pair.of[half];
    }
#pragma unroll
    for (int j = 0; j < across; j += 2) {
      const Packet<double> pair = BSlab::read_pair(b, b_mine_, 8 * j, k);
      for (int half = 0; half < 2; ++half) fragments.b[j + half][0] = pair.of[half];
    }
  }

  __device__ static void multiply(Sums& sums, const Fragments& fragments) {
#pragma unroll
    for (int i = 0; i < down; ++i) {
#pragma unroll
      for (int step = 0; step < across; ++step) {
        // Turning at the end of each row lets every instruction reuse an operand of the last.
        const int j = i % 2 == 0 ? step : across - 1 - step;
        multiply_add(sums[i * across + j], fragments.a[i], fragments.b[j]);
      }
    }
  }

  template <class Writer>
  __device__ void write(const Writer& writer, const Sums& sums) const {
    // Packet i joins sum i % 4 of a pair of products.
    const auto product = [](int i) { return i / 4 * 2; };
    writer.template write<2 * down * across>(
        [&](int i) {
          return Cell{top_ + 16 * (product(i) / across) + paired_row(lane_ / 4) + i % 4 / 2,
                      left_ + 8 * (product(i) % across) + paired_row(lane_ % 4 * 2 + i % 2)};
        },
        [&](int i) {
          return Packet<double>{{sums[product(i)][i % 4], sums[product(i) + 1][i % 4]}};
        });
  }

 private:
  int lane_;
  int top_;
  int left_;
  unsigned a_mine_;
  unsigned b_mine_;
};

template <int Rows, int Columns, int WarpRows, int WarpColumns, int Stages, int ResidentBlocks,
          bool AAlongK, bool BAlongK>
struct DoubleKernel {
  using Element = double;
  static constexpr int depth = 32;
  using ASlab = DoubleSlab<Rows, depth, AAlongK>;
  using BSlab = DoubleSlab<Columns, depth, BAlongK>;
  using Core = TensorCores<ASlab, BSlab, Rows, Columns, WarpRows, WarpColumns>;
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int stages = Stages;
  static constexpr int resident_blocks = ResidentBlocks;
  static constexpr int chunk = box_line;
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
    __device__ Producer(const ProductJob<double>&, const WorkTile& where, Index first_k)
        : work_tile(where), k(first_k) {}

    __device__ void fill(const Sources& sources, const ProductJob<double>& job, SharedAddress stage,
                         SharedAddress barrier, int count) {
      const auto feed = [&]<class Slab>(Slab, SharedAddress slab, const TensorMap& map, bool mapped,
                                        Matrix<const double> panel, Index stride, Index row,
                                        Index most_rows, const double* padding) {
        if (!mapped) {
          panel.data += work_tile.member * stride;
          Slab::copy(slab, panel.block(row, k, smaller(panel.rows - row, most_rows), count),
                     padding);
        } else if (threadIdx.x == 0) {
          Slab::load(slab, map, static_cast<int>(row), static_cast<int>(k),
                     stride != 0 ? static_cast<int>(work_tile.member) : 0, barrier);
        }
      };
      // The accelerator pads with +0, which suits only B.
      feed(ASlab{}, stage, sources.a, sources.a_mapped && count % chunk == 0, job.a,
           job.batch.a_stride, work_tile.row, Rows, paddings<double>);
      feed(BSlab{}, stage + ASlab::bytes, sources.b, sources.b_mapped, job.b.transposed(),
           job.batch.b_stride, work_tile.column, Columns, paddings<double> + 1);
      k += depth;
    }

    WorkTile work_tile;
    Index k;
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

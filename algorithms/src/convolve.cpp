// A block makes one tile of the output. It loads the input under the tile, with its halo, into
// scratch, and then goes through the filter's taps, each as a phase over the tile. A filter whose
// halo would not fit is taken in parts, in the same order of taps. A vector is a matrix of one row.

#include "yoke/convolve.hpp"
#include "yoke/detail/checks.hpp"

#include "yoke/core/message.hpp"
#include "yoke/parallel_blocks.hpp"

namespace yoke::detail {
namespace {

constexpr int block_items = 256;

/// An item makes several outputs of a row, a block's width apart, which share the load of each tap.
constexpr int item_outputs = 4;

/// The most elements of scratch: 32 KiB of doubles, which is a level-1 cache.
constexpr Index most_scratch = 4096;

template <class T>
using Plane = View<T, 2, Layout::strided>;

template <class T>
struct Convolution {
  Plane<const T> filter;
  Plane<const T> x;
  Plane<T> y;
  Boundary boundary;
  int part_rows;  ///< Of the filter, at a time. It is 1 unless a part has whole rows.
  int part_columns;

  YOKE_FUNCTION Index inside(Index i, Index extent) const {
    if (boundary == Boundary::nearest) return i < 0 ? 0 : smaller(i, extent - 1);
    const Index remainder = i % extent;
    return remainder < 0 ? remainder + extent : remainder;
  }

  YOKE_FUNCTION T padded(Index i, Index j) const {
    if (i >= 0 && i < x.extent(0) && j >= 0 && j < x.extent(1)) return x(i, j);
    return boundary == Boundary::zero ? T{0} : x(inside(i, x.extent(0)), inside(j, x.extent(1)));
  }

  /// Fills the tile with the input from (top, left) on.
  YOKE_FUNCTION void load(const Block<2>& block, const View<T, 2>& tile, Index top,
                          Index left) const {
    const Index extents[] = {tile.extent(0), tile.extent(1)};
    const bool interior = top >= 0 && left >= 0 && top + extents[0] <= x.extent(0) &&
                          left + extents[1] <= x.extent(1);
    if (interior && x.stride(1) == 1) {
      const T* corner = &x(top, left);
      const Index pitch = x.stride(0);
      block.for_each(extents, [&](int i, int j) { tile(i, j) = corner[i * pitch + j]; });
    } else if (interior) {
      block.for_each(extents, [&](int i, int j) { tile(i, j) = x(top + i, left + j); });
    } else {
      block.for_each(extents, [&](int i, int j) { tile(i, j) = padded(top + i, left + j); });
    }
  }

  YOKE_FUNCTION void operator()(Block<2>& block) const {
    const int width = block.extent(1);
    const int pitch = width * item_outputs + part_columns - 1;
    const auto tile = block.scratch<T>(block.extent(0) + part_rows - 1, pitch);
    const Index top = block.index(0) * block.extent(0);
    const Index left = block.index(1) * width * item_outputs;
    const int items = block.size();
    PerItem<T, block_items> sums[item_outputs] = {{0, items}, {0, items}, {0, items}, {0, items}};

    for (Index a0 = 0; a0 < filter.extent(0); a0 += part_rows) {
      for (Index b0 = 0; b0 < filter.extent(1); b0 += part_columns) {
        // The filter is mirrored: its last tap meets the tile's first element.
        load(block, tile, top + (filter.extent(0) - 1) / 2 - (a0 + part_rows - 1),
             left + (filter.extent(1) - 1) / 2 - (b0 + part_columns - 1));
        const auto rows = static_cast<int>(smaller(filter.extent(0) - a0, Index{part_rows}));
        const auto columns = static_cast<int>(smaller(filter.extent(1) - b0, Index{part_columns}));
        for (int a = 0; a < rows; ++a) {
          for (int b = 0; b < columns; ++b) {
            const T tap = filter(a0 + a, b0 + b);
            const T* corner = tile.data() + ((part_rows - 1 - a) * pitch + part_columns - 1 - b);
            block.for_each(no_barrier, [&](const Item<2>& item) {
              const T* under = corner + (item.local[0] * pitch + item.local[1]);
              for (int k = 0; k < item_outputs; ++k, under += width) {
                sums[k](item) = yoke::fma(tap, *under, sums[k](item));
              }
            });
          }
        }
        block.barrier();
      }
    }

    const bool whole =
        top + block.extent(0) <= y.extent(0) && left + Index{width} * item_outputs <= y.extent(1);
    for (int k = 0; k < item_outputs; ++k) {
      const Index start = left + Index{k} * width;
      if (whole && y.stride(1) == 1) {
        T* corner = &y(top, start);
        const Index rows_apart = y.stride(0);
        block.for_each(no_barrier, [&](const Item<2>& item) {
          corner[item.local[0] * rows_apart + item.local[1]] = sums[k](item);
        });
        continue;
      }
      block.for_each(no_barrier, [&](const Item<2>& item) {
        const Index j = start + item.local[1];
        if (whole || (item.global[0] < y.extent(0) && j < y.extent(1))) {
          y(item.global[0], j) = sums[k](item);
        }
      });
    }
  }
};

template <class T>
Plane<T> as_plane(const Operand& operand) {
  if (operand.rank == 2) return strided_view<T, 2>(operand);
  return {Unchecked{},
          static_cast<T*>(operand.data),
          {1, operand.extents[0]},
          {0, operand.strides[0]},
          operand.location};
}

}  // namespace

template <Real T>
void convolve(const ExecutionSpace& exec, const Operand& filter, const Operand& x, const Operand& y,
              Boundary boundary) {
  if (filter.size() == 0) fail("convolve: ", describe_shape(filter), "; it needs at least one tap");
  const Checks checks(exec, "convolve");
  checks.same_shape(x, y);
  checks.separate_input(filter, y);
  checks.separate_input(x, y);
  checks.writable(y);

  Convolution<T> kernel{
      as_plane<const T>(filter), as_plane<const T>(x), as_plane<T>(y), boundary, 1, 1};
  const Index height = power_of_two_above(smaller(kernel.y.extent(0), Index{8}));
  const Index width = block_items / height;
  const Index tile_width = width * item_outputs;
  const Index columns = smaller(kernel.filter.extent(1), most_scratch / height - tile_width + 1);
  const Index pitch = tile_width + columns - 1;
  const Index rows = columns < kernel.filter.extent(1)
                         ? 1
                         : smaller(kernel.filter.extent(0), most_scratch / pitch - height + 1);
  kernel.part_rows = static_cast<int>(rows);
  kernel.part_columns = static_cast<int>(columns);

  const Grid<2> grid(
      {ceil_div(kernel.y.extent(0), height), ceil_div(kernel.y.extent(1), tile_width)},
      {height, width});
  parallel_blocks(exec, "convolve", grid.with_scratch<T>((height + rows - 1) * pitch), kernel);
}

YOKE_DETAIL_INSTANTIATE_FOR_REALS(convolve)

}  // namespace yoke::detail

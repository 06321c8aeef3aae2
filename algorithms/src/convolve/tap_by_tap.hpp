#pragma once

// A block makes one tile of the output. It loads the input under the tile, with its halo, into
// scratch, and then goes through the filter's taps, each as a phase over the tile. A filter whose
// halo would not fit is taken in parts, in the same order of taps.

#include "planes.hpp"

namespace yoke::detail::convolution {

/// An item makes several outputs of a row, a block's width apart, which share the load of each tap.
inline constexpr int item_outputs = 4;

/// The most elements of scratch: 32 KiB of doubles, which is a level-1 cache.
inline constexpr Index most_scratch = 4096;

template <class T>
struct TapByTap : Planes<T> {
  using Planes<T>::filter, Planes<T>::x, Planes<T>::y, Planes<T>::padded;

  int part_rows;  ///< Of the filter, at a time. It is 1 unless a part has whole rows.
  int part_columns;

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
void convolve_tap_by_tap(const ExecutionSpace& exec, const Planes<T>& planes) {
  const Index height = power_of_two_above(smaller(planes.y.extent(0), Index{8}));
  const Index width = block_items / height;
  const Index tile_width = width * item_outputs;
  const Index columns = smaller(planes.filter.extent(1), most_scratch / height - tile_width + 1);
  const Index pitch = tile_width + columns - 1;
  const Index rows = columns < planes.filter.extent(1)
                         ? 1
                         : smaller(planes.filter.extent(0), most_scratch / pitch - height + 1);
  const TapByTap<T> kernel{planes, static_cast<int>(rows), static_cast<int>(columns)};

  const Grid<2> grid(
      {ceil_div(planes.y.extent(0), height), ceil_div(planes.y.extent(1), tile_width)},
      {height, width});
  parallel_blocks(exec, "convolve", grid.with_scratch<T>((height + rows - 1) * pitch), kernel);
}

}  // namespace yoke::detail::convolution

#pragma once

// For a GPU, and a filter whose halo fits in scratch. A block loads the filter and the input under
// its tile, with many loads in flight. An item then makes 16 bytes of each of two rows. It reads
// scratch 16 bytes at a time too, and slides the taps over those in registers.

#include <cstdint>

#include "planes.hpp"

namespace yoke::detail::convolution {

template <class T>
struct InRegisters : Planes<T> {
  using Planes<T>::filter, Planes<T>::x, Planes<T>::y, Planes<T>::boundary, Planes<T>::padded;

  static constexpr int width = 16 / sizeof(T);
  static constexpr int item_rows = 2;
  static constexpr int loads_in_flight = 10;  ///< All of an item's floats, for up to 3×3 taps.

  struct alignas(16) Packet {
    T of[width];
  };

  int taps[2];      ///< The filter's extents.
  int tap_packets;  ///< In a row of it.
  int halo;         ///< The packets to the left of the first output's own.
  int rows;         ///< Of the input's tile.
  int packets;      ///< In each of them.

  /// Copies the input from (top, left) on, as far as it goes. Items follow its memory.
  YOKE_FUNCTION void load(int item, T* tile, Index top, Index left) const {
    const Index corner[] = {top, left};
    const int extents[] = {rows, packets * width};
    const bool by_rows = magnitude_of(x.stride(1)) <= magnitude_of(x.stride(0));
    const auto pick = [&](const auto& both, bool fast) {
      return fast == by_rows ? both[1] : both[0];
    };
    int begins[2];
    unsigned counts[2];
    for (int d = 0; d < 2; ++d) {
      begins[d] = static_cast<int>(larger(-corner[d], Index{0}));
      counts[d] =
          static_cast<unsigned>(smaller(x.extent(d) - corner[d], Index{extents[d]}) - begins[d]);
    }
    const int pitches[] = {extents[1], 1};
    const Index strides[] = {x.stride(0), x.stride(1)};

    // Each step goes a block's items further, which may start another line.
    const int length = pick(extents, true);
    const int lines = block_items / length;
    const int more = block_items % length;
    int line = item / length;
    int along = item % length;
    Index from = top * strides[0] + left * strides[1] + line * pick(strides, false) +
                 along * pick(strides, true);
    const Index step = lines * pick(strides, false) + more * pick(strides, true);
    const Index long_step = step + pick(strides, false) - length * pick(strides, true);
    while (line < pick(extents, false)) {
      T values[loads_in_flight];
      int places[loads_in_flight];
      YOKE_UNROLL for (int k = 0; k < loads_in_flight; ++k) {
        const bool present =
            static_cast<unsigned>(line - pick(begins, false)) < pick(counts, false) &&
            static_cast<unsigned>(along - pick(begins, true)) < pick(counts, true);
        values[k] = present ? x.data()[from] : T{0};
        places[k] = line * pick(pitches, false) + along * pick(pitches, true);
        if (line >= pick(extents, false)) places[k] = -1;
        const bool wraps = along + more >= length;
        along += wraps ? more - length : more;
        line += wraps ? lines + 1 : lines;
        from += wraps ? long_step : step;
      }
      YOKE_UNROLL for (int k = 0; k < loads_in_flight; ++k) {
        if (places[k] >= 0) tile[places[k]] = values[k];
      }
    }
  }

  /// Sets what lies past the input's edges, as far as the taps reach.
  YOKE_FUNCTION void pad(const Block<2>& block, T* tile, Index top, Index left) const {
    const int pitch = packets * width;
    if (top >= 0 && left >= 0 && top + rows <= x.extent(0) && left + pitch <= x.extent(1)) return;
    block.for_each(
        {smaller(x.extent(0) + taps[0] - top, Index{rows}),
         smaller(x.extent(1) + taps[1] - left, Index{pitch})},
        [&](int i, int j) {
          if (top + i >= 0 && top + i < x.extent(0) && left + j >= 0 && left + j < x.extent(1))
            return;
          tile[i * pitch + j] = padded(top + i, left + j);
        });
  }

  /// The filter is mirrored: each next tap meets the input further up, or further left. `under` is
  /// where its first tap meets that of the item's first row.
  YOKE_FUNCTION void slide(const Packet* weights, const Packet* under,
                           Packet (&sums)[item_rows]) const {
    YOKE_DETAIL_KEEP_LOOP
    for (int a = 0; a < taps[0]; ++a, under -= packets) {
      Packet right[item_rows];
      YOKE_UNROLL for (int r = 0, at = 0; r < item_rows; ++r, at += packets) right[r] = under[at];
      YOKE_DETAIL_KEEP_LOOP
      for (int c = 0; c < tap_packets; ++c) {
        const Packet some = *weights++;
        const int count = taps[1] - c * width;
        Packet left[item_rows];
        YOKE_UNROLL for (int t = 0; t < width; ++t) {
          if (t == count) break;
          YOKE_UNROLL for (int r = 0; r < item_rows; ++r) {
            if (t == 1) left[r] = under[r * packets - c - 1];
            YOKE_UNROLL for (int u = 0; u < width; ++u) {
              const T input = u >= t ? right[r].of[u - t] : left[r].of[width + u - t];
              sums[r].of[u] = yoke::fma(some.of[t], input, sums[r].of[u]);
            }
            if (t == width - 1) right[r] = left[r];
          }
        }
      }
    }
  }

  YOKE_FUNCTION void store(const Packet& sums, Index i, Index j) const {
    if (i >= y.extent(0) || j >= y.extent(1)) return;
    T* const first = &y(i, j);
    if (y.stride(1) == 1 && j + width <= y.extent(1) &&
        reinterpret_cast<std::uintptr_t>(first) % sizeof(Packet) == 0) {
      *reinterpret_cast<Packet*>(first) = sums;
      return;
    }
    YOKE_UNROLL for (int u = 0; u < width; ++u) {
      if (j + u < y.extent(1)) first[u * y.stride(1)] = sums.of[u];
    }
  }

  YOKE_FUNCTION void operator()(Block<2>& block) const {
    Packet* const weights = block.scratch<Packet>(taps[0] * tap_packets + rows * packets).data();
    Packet* const tile = weights + taps[0] * tap_packets;
    const Index top =
        block.index(0) * block.extent(0) * item_rows + (taps[0] - 1) / 2 - (taps[0] - 1);
    const Index left = (block.index(1) * block.extent(1) - halo) * width + (taps[1] - 1) / 2;

    block.for_each([&](const Item<2>& item) {
      // The first tap's load travels with the input's.
      const auto tap = [&](int n) { return filter(n / taps[1], n % taps[1]); };
      const auto put = [&](int n, T value) {
        reinterpret_cast<T*>(weights)[n / taps[1] * tap_packets * width + n % taps[1]] = value;
      };
      const int count = taps[0] * taps[1];
      const T first = item.number < count ? tap(item.number) : T{0};
      load(item.number, reinterpret_cast<T*>(tile), top, left);
      if (item.number < count) put(item.number, first);
      for (int n = item.number + block_items; n < count; n += block_items) put(n, tap(n));
    });
    if (boundary != Boundary::zero) pad(block, reinterpret_cast<T*>(tile), top, left);

    block.for_each(no_barrier, [&](const Item<2>& item) {
      Packet sums[item_rows] = {};
      slide(weights,
            tile + ((item.local[0] * item_rows + taps[0] - 1) * packets + item.local[1] + halo),
            sums);
      YOKE_UNROLL for (int r = 0; r < item_rows; ++r)
          store(sums[r], item.global[0] * item_rows + r, item.global[1] * width);
    });
  }

 private:
  YOKE_FUNCTION static Index magnitude_of(Index stride) { return larger(stride, -stride); }
};

/// Returns false, and does nothing, if the halo is too large or the output has too few rows.
template <class T>
bool convolve_in_registers(const ExecutionSpace& exec, const Planes<T>& planes) {
  using Kernel = InRegisters<T>;
  constexpr Index most_packets = 3000;  // Nearly the 48 KiB that any GPU has.
  constexpr Index warp = 32;
  const Index bands = ceil_div(planes.y.extent(0), Kernel::item_rows);
  const Index row_packets = ceil_div(planes.y.extent(1), Kernel::width);
  if (planes.y.extent(0) < Kernel::item_rows || row_packets == 0) return false;
  const Index height = smaller(power_of_two_above(bands),
                               block_items / smaller(power_of_two_above(row_packets), warp));
  const Index breadth = block_items / height;

  const Index taps[] = {planes.filter.extent(0), planes.filter.extent(1)};
  if (larger(taps[0], taps[1]) > most_packets) return false;
  const auto narrow = [](Index number) { return static_cast<int>(number); };
  const int halo = narrow(ceil_div(taps[1] - 1, Kernel::width));
  const Kernel kernel{planes,
                      {narrow(taps[0]), narrow(taps[1])},
                      narrow(ceil_div(taps[1], Kernel::width)),
                      halo,
                      narrow(height * Kernel::item_rows + taps[0] - 1),
                      narrow(breadth + halo)};
  const Index packets = taps[0] * kernel.tap_packets + Index{kernel.rows} * kernel.packets;
  if (packets > most_packets) return false;
  const Grid<2> grid({ceil_div(bands, height), ceil_div(row_packets, breadth)}, {height, breadth});
  parallel_blocks(exec, "convolve", grid.with_scratch<typename Kernel::Packet>(packets), kernel);
  return true;
}

}  // namespace yoke::detail::convolution

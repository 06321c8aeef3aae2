#pragma once

// For a GPU, and a filter whose halo fits in scratch. A block loads the filter and the input under
// its tile. An item then makes four packets of 16 bytes: one below the other, or along a vector.
// It reads scratch in packets too, and slides the taps over those in registers.

#include <cstdint>

#include "tile_loader.hpp"

namespace yoke::detail::convolution {

/// How one axis of a tile lies on the input, as far as the taps reach.
struct Margins {
  int before;
  int inside;
  int outside;  ///< Before and after.

  YOKE_FUNCTION Margins(Index corner, int count, Index extent, int taps)
      : before(static_cast<int>(larger(-corner, Index{0}))),
        inside(static_cast<int>(smaller(extent - corner, Index{count})) - before),
        outside(static_cast<int>(smaller(extent + taps - corner, Index{count})) - inside) {}

  /// Of the nth that is outside.
  YOKE_FUNCTION int place(int n) const { return n < before ? n : n + inside; }
};

template <class T>
struct InRegisters : Planes<T> {
  using Planes<T>::filter, Planes<T>::x, Planes<T>::y, Planes<T>::padded;

  static constexpr int width = 16 / sizeof(T);
  static constexpr int item_packets = 4;
  static constexpr int most_taps = 2 * width + 1;  ///< What three packets of the input serve.

  struct alignas(16) Packet {
    T of[width];
  };

  TileLoader<T> load;
  int taps[2];      ///< The filter's extents.
  int tap_packets;  ///< In a row of it.
  int halo;         ///< The packets to the left of the first output's own.
  int rows;         ///< Of the input's tile.
  int packets;      ///< In each of them.
  int down;         ///< The rows from one packet of an item to its next.
  int across;       ///< Or else the packets.

  /// Sets an item's share of what lies past the input's edges, as far as the taps reach.
  YOKE_FUNCTION void pad(int item, T* tile, Index top, Index left) const {
    const int pitch = packets * width;
    if (top >= 0 && left >= 0 && top + rows <= x.extent(0) && left + pitch <= x.extent(1)) return;
    const Margins tall(top, rows, x.extent(0), taps[0]);
    const Margins wide(left, pitch, x.extent(1), taps[1]);
    const int whole_rows = tall.outside * (wide.inside + wide.outside);
    YOKE_DETAIL_NEVER_UNROLL
    for (int cell = item; cell < whole_rows + tall.inside * wide.outside; cell += block_items) {
      const bool is_beside = cell >= whole_rows;
      const int length = wide.outside + (is_beside ? 0 : wide.inside);
      const int number = cell - (is_beside ? whole_rows : 0);
      const int i = is_beside ? tall.before + number / length : tall.place(number / length);
      const int j = is_beside ? wide.place(number % length) : number % length;
      tile[i * pitch + j] = padded(top + i, left + j);
    }
  }

  /// Takes `count` taps of a row, which are at least `Taps`. `under` is where the first meets the
  /// item's first packet. The filter is mirrored, so each next tap meets the input further left.
  template <int Taps>
  YOKE_FUNCTION void take(int count, const Packet* weights, const Packet* under,
                          Packet (&sums)[item_packets]) const {
    if constexpr (Taps < most_taps) {
      if (count > Taps) return take<Taps + 1>(count, weights, under, sums);
    }
    constexpr int weight_packets = (Taps + width - 1) / width;
    constexpr int input_packets = (Taps + width - 2) / width + 1;
    Packet factors[weight_packets];
    YOKE_UNROLL for (int p = 0; p < weight_packets; ++p) factors[p] = weights[p];
    YOKE_UNROLL for (int r = 0; r < item_packets; ++r, under += down * packets + across) {
      Packet inputs[input_packets];
      YOKE_UNROLL for (int p = 0; p < input_packets; ++p) inputs[p] = under[p + 1 - input_packets];
      YOKE_UNROLL for (int t = 0; t < Taps; ++t) {
        YOKE_UNROLL for (int u = 0; u < width; ++u) {
          const int at = (input_packets - 1) * width + u - t;
          sums[r].of[u] = yoke::fma(factors[t / width].of[t % width],
                                    inputs[at / width].of[at % width], sums[r].of[u]);
        }
      }
    }
  }

  YOKE_FUNCTION void slide(const Packet* weights, const Packet* under,
                           Packet (&sums)[item_packets]) const {
    YOKE_DETAIL_NEVER_UNROLL
    for (int a = 0; a < taps[0]; ++a, weights += tap_packets, under -= packets) {
      YOKE_DETAIL_NEVER_UNROLL
      for (int p = 0, left = taps[1]; left > 0; p += 2) {
        const int count = left > most_taps ? 2 * width : left;
        take<1>(count, weights + p, under - p, sums);
        left -= count;
      }
    }
  }

  YOKE_FUNCTION void store(const Packet (&sums)[item_packets], Index i, Index j) const {
    const int columns = across * width;
    const int last[] = {(item_packets - 1) * down, (item_packets - 1) * columns + width - 1};
    const Index step = down * y.stride(0) + columns * y.stride(1);
    const Index first = i * y.stride(0) + j * y.stride(1);
    const bool is_whole = i + last[0] < y.extent(0) && j + last[1] < y.extent(1);
    if (is_whole && y.stride(1) == 1 && step % width == 0 &&
        reinterpret_cast<std::uintptr_t>(y.data() + first) % sizeof(Packet) == 0) {
      Packet* const out = reinterpret_cast<Packet*>(y.data() + first);
      YOKE_UNROLL for (int r = 0; r < item_packets; ++r) out[r * (step / width)] = sums[r];
      return;
    }
    YOKE_UNROLL for (int r = 0; r < item_packets; ++r, i += down, j += columns) {
      YOKE_UNROLL for (int u = 0; u < width; ++u) {
        if (i < y.extent(0) && j + u < y.extent(1))
          y.data()[first + r * step + u * y.stride(1)] = sums[r].of[u];
      }
    }
  }

  YOKE_FUNCTION void operator()(Block<2>& block) const {
    Packet* const weights = block.scratch<Packet>(taps[0] * tap_packets + rows * packets).data();
    Packet* const tile = weights + taps[0] * tap_packets;
    const Index first_row = block.index(0) * (rows - (taps[0] - 1));
    const Index first_column = block.index(1) * (packets - halo) * width;
    const Index top = first_row + ((taps[0] - 1) / 2 - (taps[0] - 1));
    const Index left = first_column + ((taps[1] - 1) / 2 - halo * width);

    block.for_each([&](const Item<2>& item) {
      // The first tap's load travels with the input's.
      const auto tap = [&](int n) { return filter(n / taps[1], n % taps[1]); };
      const auto put = [&](int n, T value) {
        reinterpret_cast<T*>(weights)[n / taps[1] * tap_packets * width + n % taps[1]] = value;
      };
      const int count = taps[0] * taps[1];
      const T first = item.number < count ? tap(item.number) : T{0};
      load(item.number, reinterpret_cast<T*>(tile), top, left);
      pad(item.number, reinterpret_cast<T*>(tile), top, left);
      if (item.number >= count) return;
      put(item.number, first);
      YOKE_DETAIL_NEVER_UNROLL
      for (int n = item.number + block_items; n < count; n += block_items) put(n, tap(n));
    });

    block.for_each(no_barrier, [&](const Item<2>& item) {
      const int row = item.local[0] * item_packets;
      Packet sums[item_packets] = {};
      slide(weights, tile + ((row + taps[0] - 1) * packets + item.local[1] + halo), sums);
      const int column = item.local[1] * width;
      store(sums, first_row + row, first_column + column);
    });
  }
};

/// Returns false, and does nothing, if the halo is too large.
template <class T>
bool convolve_in_registers(const ExecutionSpace& exec, const Planes<T>& planes) {
  using Kernel = InRegisters<T>;
  constexpr Index most_packets = 3000;  // Nearly the 48 KiB that any GPU has.
  constexpr Index warp = 32;
  const Index taps[] = {planes.filter.extent(0), planes.filter.extent(1)};
  if (planes.y.size() == 0 || larger(taps[0], taps[1]) > most_packets) return false;

  const bool is_vector = planes.y.extent(0) == 1 && taps[0] == 1;
  const Index row_packets = ceil_div(planes.y.extent(1), Kernel::width);
  const Index height =
      smaller(power_of_two_above(ceil_div(planes.y.extent(0), Kernel::item_packets)),
              block_items / smaller(power_of_two_above(row_packets), warp));
  const Index breadth = block_items / height;
  const Index output_rows = is_vector ? 1 : height * Kernel::item_packets;
  const Index output_packets = is_vector ? breadth * Kernel::item_packets : breadth;

  const auto narrow = [](Index number) { return static_cast<int>(number); };
  const int tap_packets = narrow(ceil_div(taps[1], Kernel::width));
  const int halo = narrow(ceil_div(taps[1] - 1, Kernel::width));
  const int rows = narrow(output_rows + taps[0] - 1);
  const int packets = narrow(output_packets + halo);
  const Index scratch = taps[0] * tap_packets + Index{rows} * packets;
  if (scratch > most_packets) return false;
  const Grid<2> grid(
      {ceil_div(planes.y.extent(0), output_rows), ceil_div(row_packets, output_packets)},
      {height, breadth});
  parallel_blocks(exec, "convolve", grid.with_scratch<typename Kernel::Packet>(scratch),
                  Kernel{planes,
                         {planes.x, rows, packets * Kernel::width},
                         {narrow(taps[0]), narrow(taps[1])},
                         tap_packets,
                         halo,
                         rows,
                         packets,
                         is_vector ? 0 : 1,
                         is_vector ? narrow(breadth) : 0});
  return true;
}

}  // namespace yoke::detail::convolution

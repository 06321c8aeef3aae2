#pragma once

// For a GPU, and a filter whose halo fits in scratch. A block loads the filter and the input under
// its tile. An item then makes some packets of 16 bytes: one below the other, or along a vector.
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

template <class T, int Packets>
struct InRegisters : Planes<T> {
  using Planes<T>::filter, Planes<T>::x, Planes<T>::y, Planes<T>::padded;

  static constexpr int width = 16 / sizeof(T);
  static constexpr int item_packets = Packets;
  static constexpr int most_taps = 2 * width + 1;  ///< What three packets of the input serve.

  struct alignas(16) Packet {
    T of[width];
  };

  TileLoader<T> load;
  int taps[2];         ///< The filter's extents.
  int tap_packets;     ///< In a row of it.
  int halo;            ///< The packets to the left of the first output's own.
  int rows;            ///< Of the input's tile.
  int packets;         ///< In each of them.
  int down;            ///< The rows from one packet of an item to its next.
  int across;          ///< Or else the packets.
  int output_bits[2];  ///< The logarithms of the extents of the output's tile.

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

  /// Whether a tile whose corner is y(i, j) is whole, and can be stored as packets.
  YOKE_FUNCTION bool is_packed(Index i, Index j) const {
    return i + (Index{1} << output_bits[0]) <= y.extent(0) &&
           j + (Index{1} << output_bits[1]) <= y.extent(1) && y.stride(1) == 1 &&
           y.stride(0) % width == 0 &&
           reinterpret_cast<std::uintptr_t>(y.data()) % sizeof(Packet) == 0;
  }

  /// Stores an item's share of any other tile from scratch. Neighbouring items take neighbours in
  /// memory. A store to part of a sector is slow, so a line is rotated until warps start on one.
  YOKE_FUNCTION void unload(int item, const T* tile, Index i, Index j) const {
    constexpr unsigned sector = 32 / sizeof(T);
    const bool by_rows = std::abs(y.stride(1)) <= std::abs(y.stride(0)) || output_bits[0] == 0;
    const auto left = [&](int axis, Index corner) {
      return static_cast<int>(smaller(y.extent(axis) - corner, Index{1} << output_bits[axis]));
    };
    const int lines = by_rows ? left(0, i) : left(1, j);
    const int length = by_rows ? left(1, j) : left(0, i);
    const int bits = by_rows ? output_bits[1] : output_bits[0];
    const int line_bits = by_rows ? output_bits[0] : output_bits[1];
    const int item_bits = smaller(larger(int{block_bits} - line_bits, 5), bits);  // Along a line.
    const Index line_stride = by_rows ? y.stride(0) : y.stride(1);
    const Index stride = by_rows ? y.stride(1) : y.stride(0);
    const int line_pitch = by_rows ? packets * width : 1;
    const int pitch = by_rows ? 1 : packets * width;
    YOKE_DETAIL_NEVER_UNROLL
    for (int line = item >> item_bits; line < lines; line += block_items >> item_bits) {
      T* const to = &y(i, j) + line * line_stride;
      const T* const from = tile + line * line_pitch;
      const auto phase =
          static_cast<int>(reinterpret_cast<std::uintptr_t>(to) / sizeof(T) % sector);
      const int first = (item & ((1 << item_bits) - 1)) - phase;
#ifdef YOKE_DETAIL_GPU_PASS
#pragma unroll 1
#endif
      for (int done = 0; done < 1 << bits; done += 4 << item_bits) {
        YOKE_UNROLL for (int k = 0; k < 4; ++k) {
          const int step = done + (k << item_bits);
          const int along = (first + step) & ((1 << bits) - 1);
          const int place = along * pitch;
          const T value = from[place];
          if (step < 1 << bits && along < length) to[static_cast<unsigned>(along) * stride] = value;
        }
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
      load(item.number, reinterpret_cast<T*>(tile), top, left);
      YOKE_DETAIL_NEVER_UNROLL
      for (int n = item.number; n < taps[0] * taps[1]; n += block_items) {
        reinterpret_cast<T*>(weights)[n / taps[1] * tap_packets * width + n % taps[1]] =
            filter(n / taps[1], n % taps[1]);
      }
      pad(item.number, reinterpret_cast<T*>(tile), top, left);
      load.wait();
    });

    struct Sums {
      Packet of[item_packets];
    };
    PerItem<Sums, block_items> sums({}, block_items);
    const bool packed = is_packed(first_row, first_column);
    block.for_each(no_barrier, [&](const Item<2>& item) {
      const int row = item.local[0] * item_packets;
      slide(weights, tile + ((row + taps[0] - 1) * packets + item.local[1] + halo), sums(item).of);
      if (!packed) return;
      auto* const out =
          reinterpret_cast<Packet*>(&y(first_row + row, first_column)) + item.local[1];
      const Index step = down * (y.stride(0) / width) + across;
      YOKE_UNROLL for (int r = 0; r < item_packets; ++r) out[r * step] = sums(item).of[r];
    });
    if (packed) return;
    block.barrier();  // All have read the input.
    block.for_each([&](const Item<2>& item) {
      Packet* const out = tile + (item.local[0] * item_packets * packets + item.local[1]);
      YOKE_UNROLL for (int r = 0; r < item_packets; ++r) {
        const int place = r * (down * packets + across);
        out[place] = sums(item).of[r];
      }
    });
    block.for_each(no_barrier, [&](const Item<2>& item) {
      unload(item.number, reinterpret_cast<const T*>(tile), first_row, first_column);
    });
  }
};

/// Returns false, and does nothing, if the halo is too large.
template <int Packets, class T>
bool convolve_in_registers(const ExecutionSpace& exec, const Planes<T>& planes) {
  using Kernel = InRegisters<T, Packets>;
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
  const auto bits_of = [](Index power) { return std::countr_zero(static_cast<unsigned>(power)); };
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
                         is_vector ? narrow(breadth) : 0,
                         {bits_of(output_rows), bits_of(output_packets * Kernel::width)}});
  return true;
}

}  // namespace yoke::detail::convolution

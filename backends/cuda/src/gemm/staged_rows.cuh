#pragma once

// Writes the sums of 16-bit tensor cores through a warp's own shared memory, so that they leave as
// long runs of a row.

#include "gemm/tile.cuh"

namespace yoke::detail::cuda {

inline constexpr int staged_rows = 16;

/// Writes a warp's 16 rows of `Columns` from `corner` on, through as many floats of `staging`. With
/// g = lane / 4 and t = lane % 4, sums[i] is that of row g + 8(i / 2 % 2) and column
/// 8(i / 4) + 2t + i % 2. A split product gives its `scales`.
template <int Columns, class Writer>
__device__ void write_staged(const Writer& writer, const WorkTile& work_tile, Cell corner,
                             const float* sums, float* staging, const SplitScales* scales) {
  constexpr int lanes_per_row = Columns / packet_width<float>;
  constexpr int rows_per_pass = warp_size / lanes_per_row;
  // Exchanging groups of 8 columns keeps four rows off each other's banks.
  const auto staged = [&](int row, int column) {
    return staging + row * Columns + (column ^ row % 4 * 8);
  };
#pragma unroll
  for (int i = 0; i < Columns / 2; i += 2) {
    store_packet(Packet<float, 2>{{sums[i], sums[i + 1]}},
                 staged(lane_id() / 4 + i / 2 % 2 * 8, i / 4 * 8 + lane_id() % 4 * 2));
  }
  __syncwarp();
  const int column = lane_id() % lanes_per_row * packet_width<float>;
  const auto cell_at = [&](int row) { return Cell{corner.row + row, corner.column + column}; };
  const auto packet_at = [&](int row) {
    Packet<float> packet = load_packet<4>(staged(row, column));
    if (const Cell cell = cell_at(row); scales != nullptr && writer.holds(cell)) {
      const float of_row = scales->of_rows[work_tile.row + cell.row];
      const auto of_columns = load_packet<4>(scales->of_columns + work_tile.column + cell.column);
      for (int j = 0; j < 4; ++j) packet.of[j] = packet.of[j] * of_row * of_columns.of[j];
    }
    return packet;
  };
  const int first = lane_id() / lanes_per_row;
  if (writer.overwrites() && writer.template packs<packet_width<float>>()) {
    writer.template overwrite<staged_rows / rows_per_pass>(
        [&](int i) { return cell_at(first + rows_per_pass * i); },
        [&](int i) { return packet_at(first + rows_per_pass * i); });
  } else {
#pragma unroll 1
    for (int row = first; row < staged_rows; row += 2 * rows_per_pass) {
      writer.template write<2>([&](int i) { return cell_at(row + rows_per_pass * i); },
                               [&](int i) { return packet_at(row + rows_per_pass * i); });
    }
  }
  __syncwarp();
}

}  // namespace yoke::detail::cuda

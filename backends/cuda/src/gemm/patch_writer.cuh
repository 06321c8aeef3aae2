#pragma once

// Writes a warp's patch of floats or doubles. Where C's rows are not aligned to packets, the sums
// pass through shared memory, so that neighbouring lanes write neighbouring elements. Straight from
// the registers, each sector of C would be written several times, and L2 takes writes slowly.
//
// A `Core` gives its sums in `rounds`. In each, the warp holds `lines` rows of `line_elements`, and
// a lane holds `packets` of its own `line`.

#include "gemm/ptx.cuh"
#include "gemm/tile.cuh"

namespace yoke::detail::cuda {

/// For one warp.
template <class Core>
inline constexpr int staged_elements = Core::lines * Core::line_elements;

template <class Core, class T>
__device__ void write_patch(const Core& core, const TileWriter<ProductJob<T>>& writer,
                            const typename Core::Sums& sums, T* staging) {
  constexpr int packets = Core::packets;
  constexpr int width = sizeof(Core::packet(sums, 0, 0)) / sizeof(T);
  if (writer.template packs<width>()) {
    return writer.template write_whole<Core::rounds * packets>(
        [&](int i) { return core.cell(i / packets, core.line(), core.column(i % packets)); },
        [&](int i) { return Core::packet(sums, i / packets, i % packets); });
  }
  // Neighbouring floats change places, which steers each sum into a register of the other bank than
  // its element of B.
  constexpr int swap = std::is_same_v<T, float> ? 1 : 0;
  const auto stage = [&](int round) {
#pragma unroll
    for (int j = 0; j < packets; ++j) {
      auto packet = Core::packet(sums, round, j);
      if constexpr (swap != 0) {
        const auto plain = packet;
        for (int i = 0; i < width; ++i) packet.of[i] = plain.of[i ^ swap];
      }
      store_packet(packet, staging + core.line() * Core::line_elements + core.column(j));
    }
    __syncwarp();
  };
  constexpr int count = staged_elements<Core> / warp_size;
  constexpr int run = Core::line_elements % warp_size == 0 ? warp_size : warp_size / 2;
  constexpr int runs = Core::line_elements / run;
  const unsigned lane = opaque(threadIdx.x) % warp_size;
  const auto line_of = [&](int i) { return i / runs * (warp_size / run) + lane / run; };
  const auto column_of = [&](int i) { return i % runs * run + lane % run; };
  const auto cell_of = [&](int round, int i) { return core.cell(round, line_of(i), column_of(i)); };
  const auto element_of = [&](int i) {
    return Packet<T, 1>{{staging[line_of(i) * Core::line_elements + (column_of(i) ^ swap)]}};
  };
  if (writer.overwrites()) {
#pragma unroll
    for (int round = 0; round < Core::rounds; ++round) {
      stage(round);
      Packet<T, 1> elements[count];
#pragma unroll
      for (int i = 0; i < count; ++i) elements[i] = element_of(i);
      __syncwarp();
      writer.template overwrite<count>([&](int i) { return cell_of(round, i); },
                                       [&](int i) { return elements[i]; });
    }
    return;
  }
#pragma unroll 1
  for (int round = 0; round < Core::rounds; ++round) {
#pragma unroll
    for (int known = 0; known < Core::rounds; ++known) {
      if (known == round) stage(known);  // Registers cannot be indexed.
    }
    writer.template write_whole<count>([&](int i) { return cell_of(round, i); }, element_of);
    __syncwarp();
  }
}

}  // namespace yoke::detail::cuda

#pragma once

// A slab that lies in shared memory as it does in global memory, for tensor cores to read.
//
// A line is a row if the panel lies along k, and else a column. Long lines are cut into boxes of
// 128 bytes a line. Within each 128 bytes, the packets are exchanged by an exclusive or with the
// number of those bytes, so that the same packet of 8 neighbouring lines covers all the banks.
// Hopper's tensor memory accelerator swizzles in the same way.

#include "packet.cuh"

namespace yoke::detail::cuda {

template <class T, int Rows, int Depth, bool AlongK>
struct SwizzledSlab {
  using Element = T;
  static constexpr bool along_k = AlongK;
  static constexpr int rows = Rows;
  static constexpr int depth = Depth;
  static constexpr int lines = AlongK ? Rows : Depth;
  static constexpr int line_elements = AlongK ? Depth : Rows;
  static constexpr int bank_bytes = 128;
  static constexpr int box_elements = smaller(line_elements, int{bank_bytes / sizeof(T)});
  static constexpr int boxes = line_elements / box_elements;
  static constexpr int bytes = Rows * Depth * sizeof(T);

  __device__ static constexpr unsigned line_offset(int line, int element) {
    constexpr int size = sizeof(T);
    constexpr int pitch = box_elements * size;
    const int exchange = line / (bank_bytes / pitch) % (pitch / packet_bytes) * packet_bytes;
    return (element / box_elements * lines + line) * pitch +
           (element % box_elements * size ^ exchange);
  }

  __device__ static constexpr unsigned offset(int row, int k) {
    return AlongK ? line_offset(row, k) : line_offset(k, row);
  }

  /// The element that lies as far from `mine` as `distance` does from the slab's start. Adding
  /// their lines, or their places in a box's line, must carry into no other bit.
  template <class Byte>
  __device__ static Byte moved(Byte slab, unsigned mine, unsigned distance) {
    constexpr unsigned exchanged = bank_bytes - 1;
    return slab + (mine ^ (distance & exchanged)) + (distance & ~exchanged);
  }
};

}  // namespace yoke::detail::cuda

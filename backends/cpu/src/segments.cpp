#include "yoke/cpu/segments.hpp"

namespace yoke::detail::cpu {

Index segment_tile_size(int threads, Index path_length) {
  // A thread's work differs from its share by up to two tiles.
  constexpr Index tiles_per_thread = 64;
  const Index wanted = threads == 1 ? path_length : path_length / (tiles_per_thread * threads);
  return power_of_two_above(larger(wanted, Index{leaf_size}));
}

Index find_segment(const Segments& segments, Index position) {
  Index low = 0;
  for (Index high = segments.count; low < high;) {
    const Index middle = low + (high - low) / 2;
    if (segments.position(middle) < position) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace yoke::detail::cpu

#pragma once

// One step of examples/euler, and its twins. A case's shape is the cells along each axis.

#include "../peer.hpp"

namespace yoke::bench {

Operation euler_operation();

/// Each file of twins is built twice: as yoke's kernels are, and with multiply-adds fused.
template <bool Contracted>
Peer openmp_euler_peer();
template <>
Peer openmp_euler_peer<false>();
template <>
Peer openmp_euler_peer<true>();

template <bool Contracted>
Peer cuda_euler_peer();
template <>
Peer cuda_euler_peer<false>();
template <>
Peer cuda_euler_peer<true>();

/// A block's cells along each axis.
inline constexpr Index euler_block_side = 32;

/// The blocks that cover a shape.
inline Extents<3> euler_blocks(const Shape& shape) {
  const auto along = [&](int axis) { return detail::ceil_div(shape[axis], euler_block_side); };
  return {along(0), along(1), along(2)};
}

}  // namespace yoke::bench

#pragma once

// The order in which a thread goes through its share of a box of rank 2 or more.

#include <cstdint>

#include "yoke/core/box.hpp"
#include "yoke/cpu/team.hpp"

namespace yoke::detail::cpu {

enum class Lines : std::uint8_t {
  rows,        ///< SIMD loops along the fastest axis. They follow each other along the next.
  short_rows,  ///< The same as scalar loops, which start sooner.
  crossing     ///< SIMD loops along a slower axis. They follow each other along the fastest.
};

/// Lines of points that lie side by side.
struct Patch {
  Index first[max_range_rank];
  Index lines;
  Index length;
  int axis;  ///< That the lines run along.
  Lines kind;
};

/// A box of any rank.
struct BoxAxes {
  int rank;
  const Index* begin;
  const Index* extents;
};

/// Calls `visit` with patches that cover a share. Unless `any_kind` is set, all are of `rows`.
void in_patches(BoxAxes box, Share share, bool any_kind, FunctionRef<void(const Patch&)> visit);

}  // namespace yoke::detail::cpu

#pragma once

// The one order in which every backend combines the terms of a scan.
//
// 16 terms make a run, 16 runs a group, 16 groups a tile, and 32 tiles a section. Each level is
// summed from the identity and from left to right. A term's prefix is
//
//     sections before + (tiles before + (groups before + (runs before + terms so far)))
//
// Because the brackets nest, the prefix at the end of a run, group, tile or section has the bits of
// the sum that the next one starts from. So an exclusive scan is the inclusive one shifted, the
// total is the last prefix, and the prefixes of non-negative terms never decrease.
//
// A run is one GPU thread's work, and a tile one block's. Sections keep the chain that blocks wait
// for short. Stored results depend on these numbers: they cannot change.
//
// `Block::scan` has an order of its own, Sklansky's, which takes a warp five shuffles. Each term is
// first taken into the identity. Then, for a gap of 1, 2, 4 and so on, the items are cut into spans
// of twice the gap, and each item of a span's upper half puts the lower half's last value in front
// of its own. A prefix is thus its terms combined pairwise, as the leaves of tree.hpp are. It has
// the three properties above, and does not depend on the width of a warp.

#include <cstddef>
#include <cstdint>

#include "yoke/core/config.hpp"

namespace yoke {

/// Whether a term's prefix takes in the term itself.
enum class Scan : std::uint8_t { inclusive, exclusive };

namespace detail {

inline constexpr int scan_radix = 16;
inline constexpr int scan_group_size = scan_radix * scan_radix;
inline constexpr int scan_tile_size = scan_group_size * scan_radix;
inline constexpr int scan_section_tiles = 32;
inline constexpr int scan_section_size = scan_section_tiles * scan_tile_size;

/// A GPU block keeps a value per thread in shared memory.
inline constexpr std::size_t most_scan_value_bytes = 128;

/// The sums of what comes before a tile.
template <class Value>
struct ScanCarry {
  Value sections;
  Value tiles;  ///< Of its own section.

  template <class Reducer>
  YOKE_FUNCTION Value prefix(const Reducer& reducer, const Value& in_tile) const {
    return reducer.combine(sections, reducer.combine(tiles, in_tile));
  }
};

}  // namespace detail
}  // namespace yoke

#pragma once

// The segments of `segmented_reduce`, its order, and how backends share it out.
//
// A segment is reduced in the tree of tree.hpp, with its terms numbered from 0. The one difference
// is that step 3 leaves out the lanes that have no term, where `parallel_reduce` combines their
// identities. So a segment of n terms costs n steps, and not 128. Stored results depend on this.
//
// Work is shared along a merge path (Merrill and Garland, "Merge-Based Parallel Sparse
// Matrix-Vector Multiplication", 2016): a line on which each segment's terms are followed by a few
// places for the segment itself. The line is cut into equal tiles of 2^j leaves. A segment is cut
// into chunks of the same size, from its own start, so each chunk is a subtree. A tile reduces the
// chunks that start in it, which is less than two tiles' work whatever the lengths are.

#include <cstdint>

#include "yoke/core/extents.hpp"
#include "yoke/core/tree.hpp"
#include "yoke/core/view.hpp"

namespace yoke::detail {

/// A segment costs about as much as this many terms: its offset, its result and its branches.
inline constexpr Index segment_weight = 4;

enum class OffsetType : std::uint8_t { signed_32, unsigned_32, any_64 };

/// The offsets' type is no template parameter, so that each kernel is compiled once.
struct Segments {
  const void* offsets;
  Index stride;
  Index count;
  Index terms;  ///< No offset may be above it.
  OffsetType type;

  /// An offset that is right unless it is negative. Nothing waits for its load until it is used.
  YOKE_FUNCTION Index unsigned_offset(Index segment) const {
    if (type == OffsetType::any_64) return static_cast<const Index*>(offsets)[segment * stride];
    return static_cast<const std::uint32_t*>(offsets)[segment * stride];
  }

  Index offset(Index segment) const {
    const Index bits = unsigned_offset(segment);
    return type == OffsetType::signed_32 ? static_cast<std::int32_t>(bits) : bits;
  }

  /// An offset that is safe to use even if it is wrong.
  YOKE_FUNCTION Index clamped(Index any_offset) const {
    return static_cast<Index>(
        smaller(static_cast<std::uint64_t>(any_offset), static_cast<std::uint64_t>(terms)));
  }

  bool valid(Index begin, Index end) const { return 0 <= begin && begin <= end && end <= terms; }

  /// Where a segment starts on the merge path.
  YOKE_FUNCTION Index position(Index segment) const {
    return clamped(unsigned_offset(segment)) + segment * segment_weight;
  }

  YOKE_FUNCTION Index path_length() const { return terms + count * segment_weight; }
};

template <class Result>
using SegmentResults = View<Result, 1, Layout::strided>;

/// Throws, and names the first offset that is wrong.
[[noreturn]] void refuse_offsets(const char* label, const Segments& segments);

/// Where the value of a long segment's chunk waits for the others. `tile` is the one in which the
/// segment starts. A tile holds at most one first chunk of such a segment, and one later chunk.
YOKE_FUNCTION constexpr Index chunk_slot(Index tile, Index chunk) {
  return 2 * (tile + chunk) + (chunk == 0 ? 1 : 0);
}

/// The arguments of a kernel that takes a term's index, or its segment and its index.
template <int Rank>
YOKE_FUNCTION Indices<Rank> term_point([[maybe_unused]] Index segment, Index index) {
  if constexpr (Rank == 1) {
    return Indices<1>(index);
  } else {
    return Indices<2>(segment, index);
  }
}

}  // namespace yoke::detail

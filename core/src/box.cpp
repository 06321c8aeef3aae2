#include "yoke/core/box.hpp"

#include <algorithm>

#include "yoke/core/grid.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail {

Index checked_count(const char* label, const Index* extents, int rank) {
  if (std::find(extents, extents + rank, 0) != extents + rank) return 0;
  Index count = 1;
  for (int d = 0; d < rank; ++d) {
    if (__builtin_mul_overflow(count, extents[d], &count)) {
      fail(label, ": ", shape_text(extents, rank), " is 2^63 indices or more; use a smaller range");
    }
  }
  return count;
}

Index checked_extent(const char* label, Index begin, Index end) {
  Index extent = 0;
  if (__builtin_sub_overflow(end, begin, &extent)) {
    fail(label, ": [", begin, ", ", end, ") is 2^63 indices or more; use a smaller range");
  }
  return extent;
}

int checked_block_size(const char* label, const Index* extents, int rank) {
  Index size = 1;
  for (int d = 0; d < rank; ++d) {
    if (extents[d] < 1 || extents[d] > max_block_size / size) {
      fail(label, ": the block is ", shape_text(extents, rank), "; it must hold from 1 to ",
           max_block_size, " items");
    }
    size *= extents[d];
  }
  return static_cast<int>(size);
}

void check_indices(const char* label, int dimension, Index first, Index count, IndexLimits limits) {
  const Index last = first + (count - 1);
  if (count == 0 || (first >= limits.least && last <= limits.most)) return;
  fail(label, ": dimension ", dimension, " of the range goes from ", first, " to ", last,
       ", but the kernel's parameter holds only ", limits.least, " to ", limits.most,
       "; make it a yoke::Index");
}

void check_grid(const char* label, const Index* blocks, int rank) {
  if (*std::min_element(blocks, blocks + rank) < 0) {
    fail(label, ": the grid is ", shape_text(blocks, rank), " blocks; no extent may be negative");
  }
}

std::size_t grown_scratch(std::size_t bytes, Index count, std::size_t element_size) {
  constexpr std::size_t most = std::size_t{1} << 30;
  if (count < 0 || static_cast<std::size_t>(count) > (most - bytes) / element_size) {
    fail("with_scratch: ", count, " elements of ", element_size,
         " bytes; a block's scratch must be from 0 to ", bytes_text(most));
  }
  return bytes + scratch_room(count, element_size);
}

void refuse_scratch(const char* label, Index count, std::size_t element_size, std::size_t left) {
  fail(label, ": the kernel asks for scratch of ", count, " elements of ", element_size,
       " bytes, but ", left, " bytes are left; reserve it with Grid::with_scratch");
}

void refuse_phase(const char* label, const Index* extents, int rank) {
  fail(label, ": block.for_each is given ", shape_text(extents, rank),
       " points; there must be fewer than 2^31");
}

}  // namespace yoke::detail

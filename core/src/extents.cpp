#include "yoke/core/extents.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "yoke/core/message.hpp"
#include "yoke/core/slice.hpp"

namespace yoke::detail {
namespace {

// Two such spans still add up within an Index, which the overlap test relies on.
constexpr Index most_bytes = Index{1} << 61;

std::string strides_text(const Index* strides, int rank) {
  std::string text;
  for (int d = 0; d < rank; ++d) text += (d > 0 ? ", " : "") + std::to_string(strides[d]);
  return "(" + text + ")";
}

bool span_fits(const Index* extents, const Index* strides, int rank, Index element_size) {
  Index room = most_bytes / element_size - 1;
  for (int d = 0; d < rank; ++d) {
    if (extents[d] <= 1) continue;
    const Index most_stride = room / (extents[d] - 1);
    if (strides[d] > most_stride || strides[d] < -most_stride) return false;
    room -= std::abs(strides[d]) * (extents[d] - 1);
  }
  return true;
}

}  // namespace

std::size_t checked_bytes(const char* owner, const char* label, const Index* extents, int rank,
                          std::size_t element_size) {
  const auto refuse = [&](const auto&... reason) {
    fail(owner, *label != 0 ? join(" \"", label, "\"") : "", ": bad size ",
         shape_text(extents, rank), "; ", reason...);
  };
  if (std::any_of(extents, extents + rank, [](Index extent) { return extent < 0; })) {
    refuse("an extent cannot be negative");
  }
  // An extent of 0 counts as 1 here, so that the strides of an empty array cannot overflow either.
  auto bytes = static_cast<Index>(element_size);
  for (int d = 0; d < rank; ++d) {
    if (__builtin_mul_overflow(bytes, std::max(extents[d], Index{1}), &bytes) ||
        bytes > most_bytes) {
      refuse("that many elements of ", element_size, " bytes overflow the address space");
    }
  }
  return std::count(extents, extents + rank, 0) > 0 ? 0 : static_cast<std::size_t>(bytes);
}

void check_view(const void* data, const Index* extents, const Index* strides, int rank,
                std::size_t element_size, Layout layout) {
  const std::size_t bytes = checked_bytes("View", "", extents, rank, element_size);
  if (data == nullptr && bytes > 0) {
    fail("View: the pointer is null, but the size is ", shape_text(extents, rank));
  }
  const int unit = unit_dimension(layout, rank);
  if (unit >= 0 && strides[unit] != 1) {
    fail("View: the strides are ", strides_text(strides, rank), ", but a ",
         layout == Layout::row_major ? "row-major view's last" : "column-major view's first",
         " stride must be 1; use Layout::strided");
  }
  if (!span_fits(extents, strides, rank, static_cast<Index>(element_size))) {
    fail("View: bad size ", shape_text(extents, rank), " with strides ",
         strides_text(strides, rank), "; they overflow the address space");
  }
}

void check_reshape(Index size, const Index* extents, int rank) {
  if (static_cast<Index>(checked_bytes("view", "", extents, rank, 1)) != size) {
    fail("view: the container holds ", size, " elements and the extents are ",
         shape_text(extents, rank), "; they must hold as many");
  }
}

void refuse_cut(Index subscript, Index extent, int dimension) {
  fail("slice: subscript ", subscript, " is outside dimension ", dimension, ", whose extent is ",
       extent);
}

void refuse_cut(SteppedInterval interval, Index extent, int dimension) {
  const auto [begin, end, step] = interval;
  if (step == 0) fail("slice: the step in dimension ", dimension, " is 0; it must not be");
  fail("slice: between(", begin, ", ", end, step != 1 ? join(", ", step) : "",
       ") is outside dimension ", dimension, ", whose extent is ", extent);
}

}  // namespace yoke::detail

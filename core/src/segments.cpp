#include "yoke/core/segments.hpp"

#include "yoke/core/message.hpp"

namespace yoke::detail {

void refuse_offsets(const char* label, const Segments& segments) {
  for (Index i = 0; i <= segments.count; ++i) {
    const Index offset = segments.offset(i);
    if (offset < 0 || offset > segments.terms) {
      fail(label, ": offsets(", i, ") is ", offset, "; an offset must lie from 0 to ",
           segments.terms, ", the count of terms");
    }
    if (i > 0 && offset < segments.offset(i - 1)) {
      fail(label, ": offsets(", i - 1, ") is ", segments.offset(i - 1), " and offsets(", i, ") is ",
           offset, "; offsets must not descend");
    }
  }
  fail(label, ": the offsets changed while the segments were reduced");
}

}  // namespace yoke::detail

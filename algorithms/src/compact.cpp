#include "yoke/compact.hpp"

#include "yoke/core/message.hpp"
#include "yoke/detail/checks.hpp"

namespace yoke::detail {

WriteKept checked_compaction(const ExecutionSpace& exec, const char* label, Index n,
                             const IndexOperand& indices, const Operand* count) {
  if (n < 0 || n > Index{1} << 60) {
    fail(label, ": the count of indices is ", n, "; it must be from 0 to 2^60");
  }
  indices.expect_room_for(label, n - 1);
  const Checks checks(exec, label);
  checks.writable(indices);
  checks.result(count);
  if (count != nullptr) {
    checks.separate_input(indices, *count);
    if (indices.size() < n) {
      fail(label, ": ", describe_shape(indices), ", but a queued compaction needs room for all ", n,
           " indices");
    }
  }
  return {indices.vector(), indices.first, indices.size(), n - 1,
          count != nullptr ? static_cast<Index*>(count->data) : nullptr};
}

Index kept_count(const char* label, const IndexOperand& indices, Index total) {
  const Index kept = total >> 2;
  if (kept > indices.size()) {
    fail(label, ": ", kept, " indices were kept, but ", describe_shape(indices),
         "; make it longer");
  }
  return kept;
}

struct IsSet {
  IndexVector mask;

  YOKE_FUNCTION bool operator()(Index i) const { return mask.get(i) != 0; }
};

Index compact_by_mask(const ExecutionSpace& exec, const IndexOperand& mask,
                      const IndexOperand& indices) {
  Checks(exec, "compact").separate_input(mask, indices);
  return compact_now(exec, "compact", mask.size(), IsSet{mask.vector()}, indices);
}

}  // namespace yoke::detail

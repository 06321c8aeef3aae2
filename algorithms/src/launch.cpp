#include "yoke/detail/launch.hpp"

#include "yoke/core/message.hpp"
#include "yoke/detail/checks.hpp"
#include "yoke/parallel_scan.hpp"
#include "yoke/segmented_reduce.hpp"

namespace yoke::detail {

void check_result(const ExecutionSpace& exec, const char* label, const Operand* queued) {
  Checks(exec, label).result(queued);
}

void check_scan(const ExecutionSpace& exec, const char* label, const Operand& from,
                const Operand& to) {
  const Checks checks(exec, label);
  checks.elementwise_input(from, to);
  checks.writable(to);
}

Segments checked_segments(const ExecutionSpace& exec, const char* label, Index terms,
                          const Operand& offsets, bool signed_offsets, const Operand* from,
                          const Operand& results) {
  constexpr Index most_terms = Index{1} << 61;  // The merge path's length must fit an Index.
  if (terms < 0 || terms > most_terms) {
    fail(label, ": the count of terms is ", terms, "; it must be from 0 to 2^61");
  }
  if (offsets.extents[0] - 1 != results.extents[0]) {
    fail(label, ": ", describe_shape(offsets), " and ", describe_shape(results),
         "; there must be one more offset than results");
  }
  const Checks checks(exec, label);
  checks.writable(results);
  checks.separate_input(offsets, results);
  if (from != nullptr) checks.separate_input(*from, results);
  const OffsetType narrow = signed_offsets ? OffsetType::signed_32 : OffsetType::unsigned_32;
  return {offsets.data, offsets.strides[0], results.extents[0], terms,
          offsets.element_bytes == 8 ? OffsetType::any_64 : narrow};
}

void refuse_gpu(const Backend& backend, const char* label) {
  fail(
      label != nullptr ? label : Activity::current(), " on ", backend.name(),
      ": the file that launches this kernel has no GPU code; add it with yoke_add_kernels and without HOST_ONLY, or launch on serial or cpu");
}

}  // namespace yoke::detail

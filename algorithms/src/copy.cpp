#include "yoke/copy.hpp"

#include <algorithm>
#include <cstdint>

#include "checks.hpp"
#include "overlap.hpp"
#include "plan_walk.hpp"
#include "yoke/backends/kernel_table.hpp"

namespace yoke::detail {
namespace {

/// Restates a walk over elements in the widest words to which everything is aligned.
CopyJob in_words(const PlannedWalk<2>& plan, Index element_bytes) {
  CopyJob job{plan.starts[0], plan.starts[1], {}, {}, 1, plan.walk};
  Walk<2>& walk = job.walk;
  for (auto& strides : walk.strides) {
    for (int d = 0; d < walk.rank; ++d) strides[d] *= element_bytes;
    strides[walk.rank] = 1;
  }
  walk.extents[walk.rank++] = element_bytes;
  walk.size *= element_bytes;
  merge_dimensions(walk);
  if (!walk.unit_inner_strides()) return job;  // Scattered single bytes.

  constexpr std::uintptr_t widest_word = 16;
  const int inner = walk.rank - 1;
  std::uintptr_t multiples = widest_word | reinterpret_cast<std::uintptr_t>(job.from) |
                             reinterpret_cast<std::uintptr_t>(job.to) |
                             static_cast<std::uintptr_t>(walk.extents[inner]);
  for (const auto& strides : walk.strides) {
    for (int d = 0; d < inner; ++d) multiples |= static_cast<std::uintptr_t>(strides[d]);
  }
  job.word_bytes = static_cast<int>(multiples & -multiples);

  for (auto& strides : walk.strides) {
    for (int d = 0; d < inner; ++d) strides[d] /= job.word_bytes;
  }
  walk.extents[inner] /= job.word_bytes;
  walk.size /= job.word_bytes;
  merge_dimensions(walk);
  return job;
}

void run_copy(const ExecutionSpace& exec, const Operand& from, const Operand& to) {
  if (to.size() == 0) return;
  CopyJob job = in_words(plan_walk<2>({&from, &to}, Order::memory), to.element_bytes);
  job.from_location = from.location;
  job.to_location = to.location;
  exec.backend().kernels().copy(exec.backend(), job);
}

}  // namespace

void copy(const ExecutionSpace& exec, const Operand& from, const Operand& to) {
  const Checks checks(exec, "copy", Use::copy);
  checks.elementwise_input(from, to);
  checks.writable(to);
  if (!identical(from, to)) run_copy(exec, from, to);
}

void fill(const ExecutionSpace& exec, const Operand& value, const Operand& x) {
  Checks(exec, "fill").writable(x);
  Checks(exec, "fill", Use::copy).separate_input(value, x);
  Operand repeated = value;
  repeated.rank = x.rank;
  std::copy_n(x.extents, x.rank, repeated.extents);
  std::fill_n(repeated.strides, x.rank, 0);
  run_copy(exec, repeated, x);
}

}  // namespace yoke::detail

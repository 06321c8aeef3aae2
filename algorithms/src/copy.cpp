#include "yoke/copy.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "yoke/core/activity.hpp"
#include "yoke/core/fork.hpp"
#include "yoke/core/message.hpp"

namespace yoke::detail {
namespace {

/// Describes a copy in the widest words to which everything is aligned.
CopyJob in_words(const Operand& from, const Operand& to) {
  const Index element_bytes = to.element_bytes;
  CopyJob job{nullptr, nullptr, from.location, to.location, 1, {}};
  LoopNest<2>& nest = job.nest;
  const auto start = plan_loops(nest, Order::memory, from, to);
  job.from = static_cast<const std::byte*>(from.data) + start.of[0] * element_bytes;
  job.to = static_cast<std::byte*>(to.data) + start.of[1] * element_bytes;
  for (auto& strides : nest.strides) {
    for (int d = 0; d < nest.rank; ++d) strides[d] *= element_bytes;
    strides[nest.rank] = 1;
  }
  nest.extents[nest.rank++] = element_bytes;
  nest.size *= element_bytes;
  merge_dimensions(nest);
  if (!nest.unit_inner_strides()) return job;  // Scattered single bytes.

  constexpr std::uintptr_t widest_word = 16;
  const int inner = nest.rank - 1;
  std::uintptr_t multiples = widest_word | reinterpret_cast<std::uintptr_t>(job.from) |
                             reinterpret_cast<std::uintptr_t>(job.to) |
                             static_cast<std::uintptr_t>(nest.extents[inner]);
  for (const auto& strides : nest.strides) {
    for (int d = 0; d < inner; ++d) multiples |= static_cast<std::uintptr_t>(strides[d]);
  }
  job.word_bytes = static_cast<int>(multiples & -multiples);

  for (auto& strides : nest.strides) {
    for (int d = 0; d < inner; ++d) strides[d] /= job.word_bytes;
  }
  nest.extents[inner] /= job.word_bytes;
  nest.size /= job.word_bytes;
  merge_dimensions(nest);
  return job;
}

void run_copy(const ExecutionSpace& exec, const char* label, std::size_t bytes, const Operand& from,
              const Operand& to) {
  if (to.size() > 0) dispatch(exec.backend(), label, in_words(from, to), bytes);
}

/// Such as "copy host to device".
const char* copy_label(MemorySpace from, MemorySpace to) {
  constexpr int spaces = 4;
  const auto& labels = once([] {
    std::array<std::array<std::string, spaces>, spaces> table;
    for (int i = 0; i < spaces * spaces; ++i) {
      table[i / spaces][i % spaces] = join("copy ", to_string(static_cast<MemorySpace>(i / spaces)),
                                           " to ", to_string(static_cast<MemorySpace>(i % spaces)));
    }
    return table;
  });
  return labels[static_cast<int>(from)][static_cast<int>(to)].c_str();
}

}  // namespace

void copy(const ExecutionSpace& exec, const Operand& from, const Operand& to) {
  const Checks checks(exec, "copy", Use::copy);
  checks.elementwise_input(from, to);
  checks.writable(to);
  if (identical(from, to)) return;
  run_copy(exec, copy_label(from.location.space, to.location.space), to.size() * to.element_bytes,
           from, to);
}

ExecutionSpace resizing_space(const Allocation& memory, const std::string& label) {
  if (memory.queue() == nullptr) {
    fail("resize: the Array", label.empty() ? "" : join(" \"", label, "\""),
         " has no space, since it is default-constructed or was moved from; assign one to it");
  }
  memory.queue()->refuse_while_recording("resize", "changing an array's shape");
  return ExecutionSpace(memory.queue());
}

void copy_common(const ExecutionSpace& exec, DenseElements from, DenseElements to, int rank,
                 std::size_t element_bytes, Location location) {
  const auto common = [&](DenseElements side) {
    Operand part{side.data, "", "", location, rank, static_cast<Index>(element_bytes), {}, {}};
    for (int d = 0; d < rank; ++d) part.extents[d] = smaller(from.extents[d], to.extents[d]);
    std::copy_n(side.strides, rank, part.strides);
    return part;
  };
  const Operand kept = common(to);
  run_copy(exec, "resize", kept.size() * element_bytes, common(from), kept);
  if (location.space != MemorySpace::device) exec.fence();
}

void fill(const ExecutionSpace& exec, const Operand& value, const Operand& x) {
  const Checks checks(exec, "fill");
  checks.writable(x);
  checks.separate_input(value, x);
  Operand repeated = value;
  repeated.rank = x.rank;
  std::copy_n(x.extents, x.rank, repeated.extents);
  std::fill_n(repeated.strides, x.rank, 0);
  run_copy(exec, "fill", 0, repeated, x);
}

void fill_with_bytes(const ExecutionSpace& exec, const void* value, const Operand& x) {
  Backend& backend = exec.backend();
  const Allocation stored(backend, x.element_bytes, MemorySpace::device, "fill");
  for (Index done = 0; done < x.element_bytes; done += StoreJob::capacity) {
    StoreJob job{stored.as<std::byte>() + done,
                 static_cast<int>(std::min<Index>(StoreJob::capacity, x.element_bytes - done)),
                 {}};
    std::copy_n(static_cast<const std::byte*>(value) + done, job.count, job.bytes);
    dispatch(backend, "fill: send the value", job);
  }
  fill(exec, {stored.as<void>(), "value", "", stored.location(), 0, x.element_bytes, {}, {}}, x);
}

void prefetch(const ExecutionSpace& exec, const Operand& x, bool to_host) {
  if (x.location.space != MemorySpace::unified || x.size() == 0) return;
  Checks(exec, "prefetch").reachable(x);
  const AddressRange range = address_range(x);
  const std::size_t bytes = range.end - range.begin;
  const auto* first = static_cast<const std::byte*>(x.data) -
                      (reinterpret_cast<std::uintptr_t>(x.data) - range.begin);
  submit(exec.backend(), to_host ? "prefetch to host" : "prefetch to device", bytes,
         [=](Backend& backend) { backend.prefetch(first, bytes, to_host); });
}

}  // namespace yoke::detail

#pragma once

// How a GPU's kernel tells the host what went wrong. The reports lie in pinned memory. Like
// language.cuh, which includes it, this depends on nothing else of yoke's.

#include <cassert>
#include <cstdint>

namespace yoke::detail {

struct AccessReport;
struct FaultReport;

/// Where a block finds its report. A caller's own CUDA kernel leaves it unset, which shows in
/// `check`.
struct ReportSlot {
  AccessReport* report;
  std::uintptr_t check;
};

__device__ inline ReportSlot& report_slot() {
  __shared__ ReportSlot slot;
  return slot;
}

/// Where a launch's failed assertions go.
struct AssertSink {
  FaultReport* report;
  const char* label;
};

/// A thread cannot exit where others would wait for it for ever, as in a scan.
enum class OnFailure : std::uint8_t { go_on, exit };

/// Where a block finds its sink: the report, the label, and a seal with the OnFailure in its lowest
/// bit. nvcc drops it from a file that asserts nothing, but only as a static that no reference
/// names.
#ifdef __CUDACC_RDC__
alignas(16) inline __shared__ std::uintptr_t assert_slot[3];
#else
alignas(16) [[maybe_unused]] static __shared__ std::uintptr_t assert_slot[3];
#endif

/// The launch's number tells the slot from what an earlier kernel left in shared memory.
__device__ inline std::uintptr_t seal_of(std::uintptr_t report) {
  std::uintptr_t launch = 0;
  asm("mov.u64 %0, %%gridid;" : "=l"(launch));
  return ~(report ^ launch << 1);
}

/// A thread calls this before any code of a user's.
__device__ __forceinline__ void send_assertions(AssertSink sink, OnFailure mode) {
  const auto report = reinterpret_cast<std::uintptr_t>(sink.report);
  assert_slot[0] = report;
  assert_slot[1] = reinterpret_cast<std::uintptr_t>(sink.label);
  assert_slot[2] = seal_of(report) ^ static_cast<std::uintptr_t>(mode);
}

namespace gpu {

/// Leaves a failed access in the kernel's report, if it is the first.
template <class Report, class Access>
__device__ __noinline__ void report_access(Access access) {
  const ReportSlot slot = report_slot();
  if (slot.check != ~reinterpret_cast<std::uintptr_t>(slot.report)) return;
  Report* const report = slot.report;
  volatile unsigned& state = report->state;
  if (atomicCAS(&report->state, Report::empty, Report::claimed) == Report::empty) {
    report->access = access;
    __threadfence_system();
    state = Report::written;
    __threadfence_system();
  }
  // A trap ends the writer too, so the others give it time.
  for (int reads_left = 100'000; reads_left > 0 && state != Report::written;) --reads_left;
}

/// Calls `write` if this is the first fault in a queue's report. The report is across the bus, so
/// one thread of a warp looks at it.
template <class Report, class Write>
__device__ __forceinline__ void write_report(Report* report, const Write& write) {
  unsigned lanes_below = 0;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes_below));
  volatile unsigned& state = report->state;
  if ((__activemask() & lanes_below) != 0 || state != Report::empty) return;
  if (atomicCAS(&report->state, Report::empty, Report::claimed) != Report::empty) return;
  write();
  __threadfence_system();
  state = Report::written;
  __threadfence_system();
}

template <class Report, class Fault>
__device__ __forceinline__ void report_fault(Report* report, const Fault& fault) {
  gpu::write_report(report, [&] { report->fault = fault; });
}

/// Reports a failed YOKE_ASSERT, and ends the thread if its launch allows. A caller's own CUDA
/// kernel has no report, and gets CUDA's assertion.
template <class Report>
__device__ __forceinline__ void fail_assertion(const char* text) {
  const std::uintptr_t mode = assert_slot[2] ^ seal_of(assert_slot[0]);
#ifdef __CUDA_ARCH__
  if (mode > 1) __assert_fail(text, "", 0, "YOKE_ASSERT");
#endif
  // NOLINTBEGIN(performance-no-int-to-ptr)
  auto* const report = reinterpret_cast<Report*>(assert_slot[0]);
  const auto* const label = reinterpret_cast<const char*>(assert_slot[1]);
  // NOLINTEND(performance-no-int-to-ptr)
  gpu::write_report(report, [&] {
    report->fault = {nullptr, label, {}};
    unsigned length = 0;
#pragma unroll 1
    for (; length < sizeof(report->assertion) - 1 && text[length] != 0; ++length) {
      report->assertion[length] = text[length];
    }
    report->assertion[length] = 0;
  });
  if (static_cast<OnFailure>(mode) == OnFailure::exit) asm volatile("exit;");
}

[[noreturn]] __device__ inline void trap() {
  __trap();
  __builtin_unreachable();
}

}  // namespace gpu
}  // namespace yoke::detail

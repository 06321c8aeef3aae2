#pragma once

// What core's headers need from the GPU's kernel language. config.hpp includes it in the files that
// nvcc compiles, so it depends on nothing else of yoke's.

#include <cstdint>

#define YOKE_FUNCTION __host__ __device__

/// Defined while a file is compiled for the GPU.
#ifdef __CUDA_ARCH__
#define YOKE_DETAIL_GPU_PASS
#endif

namespace yoke::detail {

struct AccessReport;

namespace gpu {

// Relaxed atomics. Each returns the value that it found.

template <class Word>
__device__ Word exchange(Word* target, Word value) {
  return atomicExch(target, value);
}

template <class Word>
__device__ Word compare_exchange(Word* target, Word expected, Word desired) {
  return atomicCAS(target, expected, desired);
}

/// A float's addition takes subnormals for 0.
template <class Word>
__device__ Word fetch_add(Word* target, Word value) {
  return atomicAdd(target, value);
}

template <bool Greatest, class Word>
__device__ Word fetch_extreme(Word* target, Word value) {
  return Greatest ? atomicMax(target, value) : atomicMin(target, value);
}

}  // namespace gpu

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

/// Leaves a fault in its queue's report, if it is the first. The report is across the bus, so one
/// thread of a warp looks at it.
template <class Report, class Fault>
__device__ __forceinline__ void report_fault(Report* report, const Fault& fault) {
  unsigned lanes_below = 0;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes_below));
  volatile unsigned& state = report->state;
  if ((__activemask() & lanes_below) != 0 || state != Report::empty) return;
  if (atomicCAS(&report->state, Report::empty, Report::claimed) != Report::empty) return;
  report->fault = fault;
  __threadfence_system();
  state = Report::written;
  __threadfence_system();
}

[[noreturn]] __device__ inline void trap() {
  __trap();
  __builtin_unreachable();
}

}  // namespace gpu
}  // namespace yoke::detail

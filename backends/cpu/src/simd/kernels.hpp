#pragma once

#include "yoke/backends/kernel_table.hpp"
#include "yoke/backends/probes.hpp"
#include "yoke/core/float_mode.hpp"

namespace yoke::detail::cpu::YOKE_ISA {

// The kernel table's entries. Each first asks whether its job is so short that there is nothing to
// plan, and no floating-point mode to set.
void execute(Backend& backend, const CopyJob& job);
void execute(Backend& backend, const StoreJob& job);
template <class T>
void execute(Backend& backend, const ElementwiseJob<T>& job);
template <class T>
void execute(Backend& backend, const ReductionJob<T>& job);
template <class T>
void execute(Backend& backend, const AxisSumJob<T>& job);
template <class T>
void execute(Backend& backend, const GemvJob<T>& job);
template <class T>
void execute(Backend& backend, const SpmvJob<T>& job);
template <class T>
void execute(Backend& backend, const SolveJob<T>& job);
template <class T, class In, class Out>
void execute(Backend& backend, const ProductJob<T, In, Out>& job);

extern const Probes probes;

/// Stores whole lines past the caches. The caller must flush them.
void copy_past_caches(const std::byte* from, std::byte* to, Index bytes, bool prefetches);

}  // namespace yoke::detail::cpu::YOKE_ISA
